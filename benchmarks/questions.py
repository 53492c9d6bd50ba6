"""What the benchmarks ask, and the tool call that each question needs."""

import random
from typing import NamedTuple

from evals.cases import read_conversations
from tests.support.shared import CHECKOUT

PUBLIC = CHECKOUT.parent / "shared" / "questions" / "public.jsonl"
PLACES = [
    *("Paris", "Lyon", "Oslo", "Tokyo", "Chicago"),
    *("Nairobi", "Lima", "Sydney", "Leeds", "Duluth, Minnesota"),
]


class Need(NamedTuple):
    tool: str
    arguments: dict


def _for_each_place(forms):
    return {
        form.format(place): Need(tool, {"places": [place], **arguments})
        for place in PLACES
        for form, (tool, arguments) in forms.items()
    }


def _forecast(when, **arguments):
    return Need("get_forecast", {"when": when, **arguments})


# The reader understands these, and so fetches ahead.
COMMON = _for_each_place(
    {
        "What's the weather like in {}?": Need("get_weather", {}),
        "Will it rain in {} tomorrow?": _forecast("tomorrow", check="rain"),
        "Give me the forecast for {} for 5 days": _forecast("next 5 days"),
        "Do I need a coat in {} tonight?": _forecast("tonight"),
        "How windy is it in {} this weekend?": _forecast("this weekend"),
    }
)
# It does not understand these, so every agent needs two model calls.
OTHER = _for_each_place(
    {
        "My sister just landed in {}. What is she stepping out into?": Need("get_weather", {}),
        "Our cousin marries in {} tomorrow. Marquee or lawn?": _forecast("tomorrow", check="rain"),
        "Talk me through what the heavens have planned for {}": _forecast("next 5 days"),
        "Would my bonsai forgive a balcony in {} tonight?": _forecast("tonight"),
        "We sell ice cream in {}. Worth opening this weekend?": _forecast("this weekend"),
    }
)


def english_questions():
    """The public single questions, each needing its labelled place and time. Empty without ../shared."""
    cases = [each[0] for each in read_conversations(PUBLIC)] if PUBLIC.exists() else []
    return [
        (case.text.strip(), _labelled_need(case))
        for case in cases
        if (case.group or "").startswith(("English", "Snips"))
    ]


def _labelled_need(case):
    if case.time:
        return _forecast(" ".join(case.time), places=case.places)
    return Need("get_weather", {"places": case.places})


def the_mix(count):
    texts = [text for text, _ in english_questions()]
    return random.Random(1).sample(texts, min(count, len(texts)))
