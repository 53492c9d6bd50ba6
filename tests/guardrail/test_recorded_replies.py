"""Every reply of a strong model in ../shared, against what the tools give for the calls that it had."""

import json
import re

from tests.support.replies import run_of, transcript_of
from tests.support.shared import shared_file
from weather_agent.guardrail.replies import WeatherGuardrail

# Each is the index of a message and of a turn.
FALSE = {(52, 0), (53, 0), (54, 0), (55, 0), (56, 0), (57, 0), (58, 0), (59, 0), (60, 0), (61, 0)}
# True, but withheld. The first quotes a normal low that the tools now round otherwise. The second gives
# general knowledge, unmarked, in a sentence about a day. The third is the model's own sum of degree days
# over 34 days, which no result gives.
WITHHELD = {(18, 3), (46, 0), (37, 1)}
SAVED_PLACES = {"farm": "Corvallis, Oregon", "work": "Wokingham", "home": "Reading"}


def replay(tools, message):
    """Each reply's turn and text, with the transcript that it was written for."""
    weather = {each.name for each in tools.toolbox.catalogue.tools}

    def run(name, arguments, recorded):
        arguments = json.loads(arguments)
        if name not in weather:
            return run_of(tools, name, arguments, recorded)
        # A call with no place was about the conversation's, which its recorded result names.
        named = re.findall(
            r"^(?:Yes\. |No\. )?([A-Z][\w-]+, [A-Z][a-z]+(?: [A-Z][a-z]+)?)[,:]", recorded, re.M
        )
        places = [SAVED_PLACES.get(each, each) for each in arguments.get("places") or named]
        return run_of(tools, name, arguments | {"places": places})

    context = message["turns"][0]["context"]
    fetched = re.findall(r"Fetched ahead, (\w+)\((.*)\):\n((?s:.*?))(?=\nFetched ahead|\nReply in)", context)
    ahead, chosen = [run(*each) for each in fetched], []
    for number, turn in enumerate(message["turns"]):
        for call in turn["reply"].get("tool_calls") or []:
            recorded = message["turns"][min(number + 1, len(message["turns"]) - 1)]["last_message"]
            chosen.append(run(call["function"]["name"], call["function"]["arguments"], recorded or ""))
        if text := turn["reply"].get("content"):
            yield number, text, transcript_of(tools, message["text"], ahead, chosen)


def test_the_false_replies_are_stopped_and_the_true_ones_shown(tools, gazetteer):
    tools.at("2027-01-04T15:56:00+00:00")
    lines = shared_file("conversations/with-a-model.jsonl").read_text("utf-8").splitlines()
    guardrail = WeatherGuardrail(gazetteer)

    objections = {
        (index, turn): objection
        for index, message in enumerate(map(json.loads, lines))
        if message["turns"]
        for turn, text, transcript in replay(tools, message)
        if (objection := guardrail.objection(text, transcript))
    }

    assert {key: each for key, each in objections.items() if key not in FALSE | WITHHELD} == {}
    assert objections.keys() == FALSE | WITHHELD
