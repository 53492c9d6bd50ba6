import base64
import json

import pytest

from durable_agent.api.messages import Unreadable, read_message


def event(**fields):
    return json.dumps({"specversion": "1.0", "source": "app", "id": "1", **fields}).encode()


@pytest.mark.parametrize(
    "message",
    [
        event(data="Rain in Köln?"),
        event(data={"text": "Rain in Köln?"}),
        event(data='{"text": "Rain in Köln?"}', datacontenttype="text/plain"),
        event(data_base64=base64.b64encode("Rain in Köln?".encode()).decode()),
        '{"text": "Rain in Köln?"}'.encode(),
        '"Rain in Köln?"'.encode(),
        "\ufeffRain in Köln?\r\n".encode(),
    ],
)
def test_every_wrapping_gives_the_same_question(message):
    question, _ = read_message(message)

    assert question.text == "Rain in Köln?"


def test_the_event_supplies_the_id_and_the_time_unless_the_question_does():
    time = "2027-01-08T09:00:00Z"
    plain, _ = read_message(event(data="Rain?", time=time))
    own, event_id = read_message(
        event(data={"text": "Rain?", "id": 0, "asked_at": "2027-02-01T00:00Z"}, time=time)
    )

    assert (plain.id, plain.asked_at.day) == ("app:1", 8)
    assert (own.id, own.asked_at.month, event_id) == ("0", 2, "app:1")


def test_an_event_with_no_id_is_known_again_by_its_content():
    first, again, later = (
        read_message(event(id=None, data="Rain?", time=f"2027-01-08T09:00:0{second}Z"))[0]
        for second in (0, 0, 1)
    )

    assert first.id == again.id != later.id


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (event(data=42), "expected a question's text"),
        (event(), "expected a question's text"),
        (event(data='{"text": '), "invalid JSON"),
        (b"[" * 60_000, "invalid JSON"),
        (event(data="x" * 4001), "4,000 characters"),
        (event(data="x" * 70_000), "64 KB"),
        (event(data={"text": "Rain?", "asked_at": "soon"}), "asked_at"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_with_the_reason(message, reason):
    with pytest.raises(Unreadable, match=reason):
        read_message(message)
