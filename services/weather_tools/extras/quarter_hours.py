"""Rain in the next hours, by the quarter hour."""

from collections.abc import Collection
from datetime import datetime
from itertools import groupby

from durable_agent.wire import Table
from weather_tools.extras.section import Section
from weather_tools.fetching.errors import SourceError
from weather_tools.hourly.plan import Wanted
from weather_tools.inquiry import Inquiry
from weather_tools.sources.open_meteo.quarter_hours import HOURS_AHEAD, QUARTER, Amounts
from weather_tools.weather.readings import HOUR
from weather_tools.wording.tables import figure_cell, figure_column, hour_cells, new_table, time_columns
from weather_tools.wording.voice import Voice

USUAL_HOURS = 2


def quarter_hours(inquiry: Inquiry, wanted: Wanted, measures: Collection[str] = ()) -> Section | None:
    """None, with a note of the reason, when only hourly figures can be given."""
    voice, world = inquiry.voice(wanted.place), inquiry.world
    if not (times := _times(wanted, voice.now.timestamp())):
        inquiry.notes.append(voice.say("quarter_hours.too_far", hours=HOURS_AHEAD))
        return None
    try:
        fetched = world.quarter_hours.fetch(world.upstream, wanted.place)
    except SourceError:
        inquiry.notes.append(voice.say("quarter_hours.failed", place=wanted.place.name))
        return None
    if not fetched or not all(at in fetched.value for at in times):
        inquiry.notes.append(voice.say("quarter_hours.not_here", place=wanted.place.name))
        return None
    amounts: Amounts = {at: inquiry.use(fetched)[at] for at in times}
    rows = [
        {"start": datetime.fromtimestamp(at, voice.zone), "precipitation_mm": amount}
        for at, amount in amounts.items()
    ]
    return Section(_lines(voice, amounts), {"quarter_hours": rows}, _table(voice, amounts))


def _table(voice: Voice, amounts: Amounts) -> Table:
    rows = [
        [*hour_cells(voice.zone, at, QUARTER), figure_cell(voice, "precipitation", amount)]
        for at, amount in amounts.items()
    ]
    return new_table([*time_columns(voice, is_by_date=False), figure_column(voice, "precipitation")], rows)


def _times(wanted: Wanted, now: float) -> range:
    """The start of each quarter hour asked about, or none if they go beyond what is forecast so finely."""
    start, end = max(now, wanted.periods[0].start.timestamp()), wanted.periods[-1].end.timestamp()
    if start == now and now < end <= now + HOUR:
        end = now + USUAL_HOURS * HOUR
    is_in_reach = now < end <= now + HOURS_AHEAD * HOUR
    return range(int(start // QUARTER * QUARTER), int(end), QUARTER) if is_in_reach else range(0)


def _lines(voice: Voice, amounts: Amounts) -> list[str]:
    start, end = voice.clock(min(amounts)), voice.clock(max(amounts) + QUARTER)
    spells = [list(run) for is_wet, run in groupby(amounts, lambda at: amounts[at] > 0) if is_wet]
    if not spells:
        return [voice.say("quarter_hours.dry", start=start, end=end)]
    spans = [
        voice.say(
            "quarter_hours.ongoing" if run[-1] == max(amounts) else "quarter_hours.spell",
            start=voice.clock(run[0]),
            end=voice.clock(run[-1] + QUARTER),
        )
        for run in spells
    ]
    total = voice.figure(sum(amounts.values()), "rain")
    steps = ", ".join(f"{voice.clock(at)} {voice.figure(amount, 'rain')}" for at, amount in amounts.items())
    return [
        voice.say("quarter_hours.wet", spells=voice.language.listed(spans), total=total),
        voice.say("quarter_hours.steps", steps=steps),
    ]
