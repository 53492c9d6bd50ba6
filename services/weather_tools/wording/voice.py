"""Figures, days and times in the asker's language and units, on the place's clock."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from weather_common.languages import Language
from weather_common.units import UNITS, Quantity
from weather_tools.weather.measures import MEASURES
from weather_tools.weather.outlooks import last_day
from weather_wire.profiles import Units
from weather_wire.questions import Period
from weather_wire.watches import MeasureName


@dataclass(frozen=True)
class Voice:
    language: Language
    units: Units
    now: datetime
    """On the place's clock."""

    @property
    def zone(self) -> ZoneInfo:
        assert isinstance(self.now.tzinfo, ZoneInfo)
        return self.now.tzinfo

    def say(self, key: str, /, **values: object) -> str:
        return self.language.say(key, **values)

    def number(self, value: float, quantity: Quantity) -> str:
        unit = UNITS[self.units][quantity]
        shown = unit.from_metric(value)
        decimals = unit.decimals if shown < 10 or quantity == "pressure" else 0
        # A little is not none: 0.1 mm must not turn into 0 in.
        if value > 0 and quantity in ("rain", "snow"):
            shown = max(shown, 10**-decimals)
        return f"{round(shown, decimals) + 0.0:g}"  # adding zero turns -0 into 0

    def figure(self, value: float, quantity: Quantity) -> str:
        symbol = UNITS[self.units][quantity].symbol
        return f"{self.number(value, quantity)}{'' if symbol in ('%', '') else ' '}{symbol}"

    def limits(self, measure: MeasureName, above: float | None, below: float | None) -> list[str]:
        """The figures are from the question, and so in the asker's units already."""
        name, symbol = self.say(f"measures.{measure}"), UNITS[self.units][MEASURES[measure].quantity].symbol
        return [
            self.say(f"next.{side}", measure=name, limit=f"{value:g} {symbol}".strip())
            for side, value in (("above", above), ("below", below))
            if value is not None
        ]

    def day(self, day: date) -> str:
        is_near = abs(day - self.now.date()) < timedelta(days=60)
        return self.say(
            "time.day" if is_near else "time.day_with_year",
            weekday=self.language.entry("time.weekdays")[day.weekday()],
            month=self.language.entry("time.months")[day.month - 1],
            day=day.day,
            year=day.year,
        )

    def weekday(self, day: date, among: int) -> str:
        """As short as it can be among that many days."""
        return self.language.entry("time.weekdays")[day.weekday()] if among <= 7 else self.day(day)

    def moment(self, timestamp: float) -> str:
        day = self.day(datetime.fromtimestamp(timestamp, self.zone).date())
        return self.say("time.moment", day=day, time=self.clock(timestamp))

    def duration(self, seconds: float) -> str:
        unit, size = next(
            (each for each in (("days", 86_400), ("hours", 3_600)) if seconds >= 2.5 * each[1]),
            ("minutes", 60),
        )
        return self.say(f"time.count.{unit}", count=max(2, round(seconds / size)))

    def span(self, periods: Sequence[Period]) -> str:
        if len(periods) <= 2:
            return self.language.listed([self.period(each) for each in periods])
        return self.say("time.days", first=self.period(periods[0]), last=self.period(periods[-1]))

    def clock(self, timestamp: float) -> str:
        return f"{datetime.fromtimestamp(timestamp, self.zone):%H:%M}"

    def period(self, period: Period) -> str:
        first, last = period.start.date(), last_day(period, self.zone)
        day_before = (period.start - timedelta(seconds=1)).astimezone(self.zone).date()
        if day_before < first and last < period.end.date():
            return (
                self.day(first)
                if first == last
                else self.say("time.days", first=self.day(first), last=self.day(last))
            )
        start, end = f"{period.start:%H:%M}", f"{period.end:%H:%M}"
        if period.end - period.start > timedelta(hours=13) and first != last:
            end = f"{self.day(period.end.date())}, {end}"
        return self.say("time.hours", day=self.day(first), start=start, end=end)


def under_heading(heading: str, lines: Sequence[str]) -> str:
    return f"{heading}, {lines[0]}" if len(lines) == 1 else "\n".join([f"{heading}:", *lines])


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
