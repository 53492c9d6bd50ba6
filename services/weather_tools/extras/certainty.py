"""How sure a forecast is, from the spread of an ensemble."""

from collections.abc import Collection, Iterator

from weather_tools.extras.section import Section
from weather_tools.fetching.errors import SourceError
from weather_tools.hourly.measures import MEASURES
from weather_tools.hourly.plan import Wanted
from weather_tools.hourly.series import Hourly
from weather_tools.inquiry import Inquiry
from weather_tools.sources.open_meteo.ensemble import ENSEMBLE_DAYS
from weather_tools.weather.spread import FIGURES, SMALLEST_AMOUNT, Spread, spread_of
from weather_tools.weather.timetable import days_of
from weather_tools.wording.voice import Voice
from weather_wire.questions import Period

USUAL = ("temperature", "precipitation")
# The measure whose spread speaks for each of those that a question can be about.
_JUDGED_BY = {
    **{figure.measure: figure.measure for figure in FIGURES.values()},
    **dict.fromkeys(("rain", "rain_chance"), "precipitation"),
    **dict.fromkeys(("feels_like", "ice"), "temperature"),
}


def certainty(inquiry: Inquiry, wanted: Wanted, measures: Collection[str] = ()) -> Section | None:
    voice = inquiry.voice(wanted.place)
    names = sorted({_JUDGED_BY[each] for each in measures if each in _JUDGED_BY} or USUAL)
    days = [day for day in days_of(wanted.periods, voice.now) if day.end > voice.now]
    if not days:
        return Section([voice.say("certainty.past")], {"certainty": []})
    days = [day for day in days if (day.start.date() - voice.now.date()).days < ENSEMBLE_DAYS]
    try:
        runs = _runs(inquiry, wanted, names) if days else []
    except SourceError as error:
        inquiry.failed(wanted.place, [error], "certainty.failed")
        return None
    spreads = {day: found for day in days if (found := dict(_spreads(runs, names, day)))}
    if spreads:
        inquiry.notes.append(voice.say("certainty.method"))
    lines = [_line(voice, day, each) for day, each in spreads.items()]
    rows = [
        {**day.model_dump(mode="json"), **{field: spread._asdict() for field, spread in each.items()}}
        for day, each in spreads.items()
    ]
    return Section(lines or [voice.say("certainty.unknown")], {"certainty": rows})


def _runs(inquiry: Inquiry, wanted: Wanted, names: list[str]) -> list[Hourly]:
    world = inquiry.world
    runs = inquiry.use(world.ensemble.fetch(world.upstream, wanted.place, names, wanted.elevation_m))
    return [Hourly(wanted.place, wanted.periods, inquiry.now, forecast=[each]) for each in runs]


def _spreads(runs: list[Hourly], names: list[str], day: Period) -> Iterator[tuple[str, Spread]]:
    for field, figure in FIGURES.items():
        if figure.measure in names and runs:
            # As in a forecast, hours that are over count towards a day's low and high, and nothing else.
            start = day.start.timestamp()
            start = start if figure.measure == "temperature" else max(start, runs[0].now)
            if spread := spread_of(
                figure, [run.values(figure.measure, start, day.end.timestamp()) for run in runs]
            ):
                yield field, spread


def _line(voice: Voice, day: Period, spreads: dict[str, Spread]) -> str:
    return f"{voice.period(day)}: {'; '.join(_describe(voice, *each) for each in spreads.items())}."


def _describe(voice: Voice, field: str, spread: Spread) -> str:
    quantity = MEASURES[FIGURES[field].measure].quantity
    said = {
        "sure": voice.say(f"certainty.confidence.{spread.confidence}"),
        "what": voice.say(f"certainty.figures.{field}"),
        "runs": spread.runs,
    }
    if spread.runs_with_any is None:
        low, high = voice.number(spread.low, quantity), voice.figure(spread.high, quantity)
        is_one_figure = low == voice.number(spread.high, quantity)
        return voice.say(
            "certainty.agreed" if is_one_figure else "certainty.range", low=low, high=high, **said
        )
    least, high = (voice.figure(each, quantity) for each in (SMALLEST_AMOUNT, spread.high))
    key = "certainty.amount" if spread.high >= SMALLEST_AMOUNT else "certainty.little"
    return voice.say(key, count=spread.runs_with_any, least=least, high=high, **said)
