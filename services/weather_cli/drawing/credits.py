"""The credit that weather services ask for. A pipe gets it too, so Rich is not imported here."""

from weather_wire.questions import Answer


def credits_of(answer: Answer, sample: bool) -> list[str]:
    lines = (f"Weather data by {source.name}, {source.url}" for source in answer.sources)
    return [] if sample else list(dict.fromkeys(lines))
