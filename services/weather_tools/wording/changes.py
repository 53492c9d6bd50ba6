"""What differs between one day and the day before."""

from collections.abc import Iterator

from weather_tools.weather.normals import WET_DAY_MM
from weather_tools.weather.readings import Outlook
from weather_tools.wording.formatter import Formatter
from weather_units import Quantity

# Each field, its quantity, and the least difference that is worth telling, in metric units.
_NOTICEABLE: tuple[tuple[str, Quantity, float], ...] = (
    ("high_c", "temperature", 3),
    ("low_c", "temperature", 4),
    ("wind_kmh", "speed", 12),
)


def describe_change(formatter: Formatter, day: Outlook, before: Outlook, against: str) -> str:
    name = formatter.say(f"change.days.{against}")
    if day.high_c is None or before.high_c is None:
        return formatter.say("change.unknown", day=name)
    changes = list(_changes(formatter, day, before))
    return formatter.say(
        "change.some" if changes else "change.none", day=name, changes=formatter.clauses(changes)
    )


def _changes(formatter: Formatter, day: Outlook, before: Outlook) -> Iterator[str]:
    for field, quantity, least in _NOTICEABLE:
        now, then = getattr(day, field), getattr(before, field)
        if now is not None and then is not None and abs(now - then) >= least:
            shown = {"now": formatter.figure(now, quantity), "then": formatter.figure(then, quantity)}
            yield formatter.say(f"change.{field}.{'more' if now > then else 'less'}", **shown)
    now, then = day.precipitation_mm, before.precipitation_mm
    if now is not None and then is not None and (now >= WET_DAY_MM) != (then >= WET_DAY_MM):
        shown = {"now": formatter.figure(now, "rain"), "then": formatter.figure(then, "rain")}
        yield formatter.say(f"change.rain.{'more' if now > then else 'less'}", **shown)
