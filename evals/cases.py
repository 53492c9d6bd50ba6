"""Question files, read into conversations with what is expected of each question."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import datetime

ASKED_AT = datetime.fromisoformat("2027-01-06T14:20:00+00:00")
OWN_FILE_ASKED_AT = datetime.fromisoformat("2027-01-08T10:20:00+00:00")
HOME = "Denver"
# The data sets label these as places too.
MEANS_HOME = {
    *(
        "outside",
        "out",
        "outdoors",
        "out there",
        "here",
        "home",
        "area",
        "me",
        "local",
        "my area",
        "my location",
        "my place",
        "my city",
    ),
    *("this area", "home town", "hometown", "my town", "nearby", "near me", "current location", "my region"),
    *("my current location", "my home", "my house", "my hometown", "town", "city", "my neighborhood"),
    *("afuera", "fuera", "aquí", "cerca de mí", "mi área", "casa"),
}


@dataclass
class Case:
    text: str
    group: str | None
    """None for a question that only sets the scene."""
    asked_at: datetime = ASKED_AT
    places: list[str] | None = None
    """None where there should be no weather."""
    time: list[str] | None = field(default_factory=list)
    """The labelled words. None where they are not English, and so cannot be scored."""
    date: str | None = None
    tool: str | None = None


def is_set_aside(line):
    """An eighth of the lines, which nobody reads while working on the reader."""
    return hashlib.md5(line["id"].encode()).digest()[0] % 8 == 0


def read_conversations(path):
    conversations = []
    for number, text in enumerate(path.read_bytes().splitlines(), start=1):
        try:
            line = json.loads(text) if text.strip() else []
            conversations.append(_own(line) if isinstance(line, list) else _public(line))
        except (ValueError, LookupError, TypeError) as error:
            raise SystemExit(f"{path}, line {number}, is not a question in JSON: {error!r}") from None
    if not any(conversations):
        raise SystemExit(f"{path} has no questions.")
    return [each for each in conversations if each]


def _own(turns):
    return [
        Case(
            each["text"],
            "conversations",
            OWN_FILE_ASKED_AT,
            each.get("places"),
            [each.get("time", "")],
            tool=each.get("tool"),
        )
        for each in turns
    ]


def _public(line):
    part = "set aside" if is_set_aside(line) else "worked on"
    if not line["weather"]:
        return [Case(line["text"], f"other topics, {part}")]
    if line["source"] == "sgd":
        return _dialogue(line, f"sgd follow-ups, {part}") if line.get("call") else None
    names = {
        ("fb-tod", "en"): "English",
        ("slurp", "en"): "English",
        ("snips", "en"): "Snips",
        ("fb-tod", "es"): "Spanish",
    }
    if not (name := names.get((line["source"], line["lang"]))):
        return None
    labels = line["labels"]
    labelled = next(
        (labels[kind] for kind in ("place", "city", "poi", "state", "country") if labels.get(kind)), []
    )
    places = [each for each in labelled if each.lower() not in MEANS_HOME] or [HOME]
    return [
        Case(
            line["text"],
            f"{name}, {part}",
            places=places,
            time=labels.get("time", []) if line["lang"] == "en" else None,
        )
    ]


def _dialogue(line, group):
    asked_at = datetime.fromisoformat(f"{line['today']}T12:00:00+00:00")
    earlier = [Case(turn["text"], None, asked_at) for turn in line["history"] if turn["role"] == "user"]
    return [
        *earlier,
        Case(
            line["text"],
            group,
            asked_at,
            [line["call"]["city"]],
            date=line["call"].get("date", line["today"]),
        ),
    ]
