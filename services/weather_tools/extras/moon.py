"""The moon's phase, its rising and setting, and the next full and new moon."""

from collections.abc import Collection
from datetime import date, datetime, time

from durable_agent.wire import Cell, Table
from weather_tools.extras.section import Section, dates_to_show
from weather_tools.hourly.plan import Wanted
from weather_tools.inquiry import Inquiry
from weather_tools.weather.moon import MoonDay, moon_on, next_quarter
from weather_tools.wording.tables import minute_cell, new_table, plain_column
from weather_tools.wording.voice import Voice


def moon(inquiry: Inquiry, wanted: Wanted, measures: Collection[str] = ()) -> Section:
    voice = inquiry.voice(wanted.place)
    dates, tabled = dates_to_show(inquiry, wanted)
    days = {day: moon_on(wanted.place, day) for day in dates}
    coming = {
        name: next_quarter(name, datetime.combine(dates[0], time(), voice.zone)) for name in ("full", "new")
    }
    lines = [_line(voice, day, each) for day, each in days.items()]
    lines.append(
        voice.say("moon.next", **{name: voice.moment(at.timestamp()) for name, at in coming.items()})
    )
    rows = [{"date": day, **each._asdict()} for day, each in days.items()]
    data = {"moon": {"days": rows, "next_full": coming["full"], "next_new": coming["new"]}}
    return Section(lines, data, _table(voice, {day: moon_on(wanted.place, day) for day in tabled}))


def _table(voice: Voice, days: dict[date, MoonDay]) -> Table:
    columns = [
        plain_column(voice, "date", "time"),
        plain_column(voice, "phase", "text"),
        plain_column(voice, "illuminated", "number", "%"),
        *(plain_column(voice, key, "time") for key in ("moonrise", "moonset")),
    ]
    rows: list[list[Cell]] = [
        [
            day.isoformat(),
            voice.say(f"moon.phases.{moon.phase}"),
            moon.illuminated_percent,
            *map(minute_cell, (moon.moonrise, moon.moonset)),
        ]
        for day, moon in days.items()
    ]
    return new_table(columns, rows)


def _line(voice: Voice, day: date, moon: MoonDay) -> str:
    events = sorted((at, name) for name, at in (("rises", moon.moonrise), ("sets", moon.moonset)) if at)
    parts = [
        voice.say(f"moon.phases.{moon.phase}"),
        voice.say("moon.lit", percent=moon.illuminated_percent),
        *(voice.say(f"moon.{name}", time=voice.clock(at.timestamp() + 30)) for at, name in events),
    ]
    return voice.labelled(voice.day(day), f"{', '.join(parts)}.")
