"""The moon's phase, its rising and setting, and the next full and new moon."""

from collections.abc import Collection
from datetime import date, datetime, time

from durable_agent.wire import Cell, Table
from weather_tools.calls.context import CallContext
from weather_tools.extras.section import Section, dates_to_show
from weather_tools.hourly.plan import FetchTarget
from weather_tools.weather.moon import MoonDay, moon_on, next_quarter
from weather_tools.wording.formatter import Formatter
from weather_tools.wording.tables import minute_cell, new_table, plain_column


def moon(context: CallContext, target: FetchTarget, measures: Collection[str] = ()) -> Section:
    formatter = context.formatter(target.place)
    dates, tabled = dates_to_show(context, target)
    days = {day: moon_on(target.place, day) for day in dates}
    coming = {
        name: next_quarter(name, datetime.combine(dates[0], time(), formatter.zone))
        for name in ("full", "new")
    }
    lines = [_line(formatter, day, each) for day, each in days.items()]
    lines.append(
        formatter.say("moon.next", **{name: formatter.moment(at.timestamp()) for name, at in coming.items()})
    )
    rows = [{"date": day, **each._asdict()} for day, each in days.items()]
    data = {"moon": {"days": rows, "next_full": coming["full"], "next_new": coming["new"]}}
    return Section(lines, data, _table(formatter, {day: moon_on(target.place, day) for day in tabled}))


def _table(formatter: Formatter, days: dict[date, MoonDay]) -> Table:
    columns = [
        plain_column(formatter, "date", "time"),
        plain_column(formatter, "phase", "text"),
        plain_column(formatter, "illuminated", "number", "%"),
        *(plain_column(formatter, key, "time") for key in ("moonrise", "moonset")),
    ]
    rows: list[list[Cell]] = [
        [
            day.isoformat(),
            formatter.say(f"moon.phases.{moon.phase}"),
            moon.illuminated_percent,
            *map(minute_cell, (moon.moonrise, moon.moonset)),
        ]
        for day, moon in days.items()
    ]
    return new_table(columns, rows)


def _line(formatter: Formatter, day: date, moon: MoonDay) -> str:
    events = sorted((at, name) for name, at in (("rises", moon.moonrise), ("sets", moon.moonset)) if at)
    parts = [
        formatter.say(f"moon.phases.{moon.phase}"),
        formatter.say("moon.lit", percent=moon.illuminated_percent),
        *(formatter.say(f"moon.{name}", time=formatter.clock(at.timestamp() + 30)) for at, name in events),
    ]
    return formatter.labelled(formatter.day(day), f"{', '.join(parts)}.")
