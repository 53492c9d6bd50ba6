"""Conversations that people had over their work, which `make eval` replays too."""

import pytest

from evals.real_work import messages_by_user, outcome, replay, what_was_done

MESSAGES = messages_by_user()


@pytest.mark.parametrize("user", MESSAGES)
def test_each_message_does_what_it_should_or_is_a_known_miss(tools, reader, user):
    missed = [
        (message["text"], what_was_done(answer), answer.text)
        for message, answer in replay(tools, reader, MESSAGES[user])
        if outcome(message, answer) != message.get("is", "right")
    ]

    assert missed == []


def test_the_judge_tells_another_call_and_no_call_from_the_right_one(chat):
    answer = chat("Rain in Lyon tomorrow?")
    message = what_was_done(answer)

    assert outcome(message, answer) == "right"
    assert outcome(message, chat("Rain in Lyon on Monday?")) == "wrong"
    assert outcome({"wanted": "Something else"}, answer) == "wrong"
    assert outcome(message, chat("Sing me a song")) == "declined"
