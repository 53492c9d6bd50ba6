"""Sunrise, sunset and the hours of daylight."""

from collections.abc import Collection
from datetime import date, datetime

from durable_agent.wire import Table
from weather_tools.calls.context import CallContext
from weather_tools.extras.section import Section, dates_to_show
from weather_tools.hourly.plan import FetchTarget
from weather_tools.weather.sun import SunDay, sun_on
from weather_tools.wording.formatter import Formatter
from weather_tools.wording.tables import minute_cell, new_table, plain_column


def sun(context: CallContext, target: FetchTarget, measures: Collection[str] = ()) -> Section:
    formatter = context.formatter(target.place)
    listed, tabled = dates_to_show(context, target)
    days = {day: sun_on(target.place, day) for day in listed}
    lines = [_line(formatter, day, each) for day, each in days.items()]
    data = {"days": [{"date": day, **each._asdict()} for day, each in days.items()]}
    return Section(lines, data, _table(formatter, {day: sun_on(target.place, day) for day in tabled}))


def _table(formatter: Formatter, days: dict[date, SunDay]) -> Table:
    columns = [plain_column(formatter, key, "time") for key in ("date", "sunrise", "sunset")]
    rows = [
        [day.isoformat(), minute_cell(sun.sunrise), minute_cell(sun.sunset), _daylight_hours(sun)]
        for day, sun in days.items()
    ]
    return new_table([*columns, plain_column(formatter, "daylight", "number", "h")], rows)


def _daylight_hours(sun: SunDay) -> float | None:
    """None on the day that the midnight sun begins or ends, which has only a rise or only a set."""
    if sun.sunrise and sun.sunset:
        return round((sun.sunset.timestamp() - sun.sunrise.timestamp()) / 3_600, 2)
    return None if sun.sunrise or sun.sunset else 24 * sun.is_up_at_noon


def _line(formatter: Formatter, day: date, sun: SunDay) -> str:
    events = (("sunrise", sun.sunrise), ("sunset", sun.sunset))
    parts = [
        formatter.say(f"sun.{name}", time=_time(formatter, day, moment)) for name, moment in events if moment
    ]
    if sun.sunrise and sun.sunset:
        minutes = round((sun.sunset.timestamp() - sun.sunrise.timestamp()) / 60)
        parts.append(formatter.say("sun.daylight", hours=minutes // 60, minutes=minutes % 60))
    polar = formatter.say("sun.always_up" if sun.is_up_at_noon else "sun.never_up")
    return formatter.labelled(formatter.day(day), f"{', '.join(parts) or polar}.")


def _time(formatter: Formatter, day: date, moment: datetime) -> str:
    rounded = moment.timestamp() + 30
    falls_on = datetime.fromtimestamp(rounded, formatter.zone).date()
    if falls_on == day:
        return formatter.clock(rounded)
    return formatter.say(
        "sun.after_midnight" if falls_on > day else "sun.before_midnight", time=formatter.clock(rounded)
    )
