"""A small chart: hour by hour for a day or two in one place, else a bar for each day and place."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import zip_longest
from typing import NamedTuple
from zoneinfo import ZoneInfo

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from weather_cli.drawing.figures import Forecast, Hours, Outlook, forecasts_of
from weather_cli.drawing.text import QUIET, styled
from weather_wire.questions import Answer

BLOCKS = " ▁▂▃▄▅▆▇█"
ROWS, MARGIN, HOURS_WIDTH, BAR_WIDTH, MOST_BARS = 4, 6, 50, 24, 16
WET_MM, HEAVY_MM = 0.1, 4
# A day that varies by one degree must not look like a mountain.
LEAST_RANGE_C = 6
RAIN, UNASKED = "color(33)", "color(244)"
# Mid tones, which can be read on a light and on a dark background.
_COLOURS_FROM_C = ((32, 196), (26, 202), (20, 208), (14, 178), (8, 71), (0, 37), (-10, 69))
_COLDEST_COLOUR = 99


class _Hour(NamedTuple):
    at: datetime
    celsius: float | None
    millimetres: float | None
    is_asked: bool


def chart_of(answer: Answer, width: int) -> list[Text]:
    """Empty if there is nothing to draw, or no room for it."""
    forecasts = forecasts_of(answer)
    if len(forecasts) == 1 and (hourly := (only := forecasts[0]).hourly):
        zone = next(ZoneInfo(place.timezone) for place in answer.places if place.label == only.place)
        hours = list(_hours(hourly, only.periods, zone))
        cells = min(HOURS_WIDTH, width - MARGIN - 9) // max(len(hours), 1)
        if cells > 0 and any(hour.celsius is not None for hour in hours):
            return list(_by_hour(only, hours, min(cells, 2)))
    return list(_by_period(forecasts, width))


def _colour(celsius: float) -> str:
    return f"color({next((code for least, code in _COLOURS_FROM_C if celsius >= least), _COLDEST_COLOUR)})"


def _hours(hourly: Hours, periods: list[Outlook], zone: ZoneInfo) -> Iterator[_Hour]:
    for number, figures in enumerate(zip_longest(hourly.temperature_c, hourly.precipitation_mm)):
        at = hourly.start + timedelta(hours=number)
        is_asked = any(each.start - timedelta(hours=1) < at < each.end for each in periods)
        yield _Hour(at.astimezone(zone), *figures, is_asked)


def _by_hour(forecast: Forecast, hours: list[_Hour], cells: int) -> Iterator[Text]:
    known = [hour.celsius for hour in hours if hour.celsius is not None]
    low, high = min(known), max(known)
    eighths_a_degree = (ROWS * 8 - 2) / max(high - low, LEAST_RANGE_C)
    top = (1 + round((high - low) * eighths_a_degree)) // 8
    labels = {0: forecast.degrees(low), top: forecast.degrees(high)}
    for row in range(top, -1, -1):
        line = styled((f"{labels.get(row, ''):>{MARGIN - 1}} ", QUIET))
        for hour in hours:
            if hour.celsius is None:
                line.append(" " * cells)
                continue
            eighths = 2 + round((hour.celsius - low) * eighths_a_degree) - row * 8
            style = _colour(hour.celsius) if hour.is_asked else UNASKED
            line.append(BLOCKS[max(0, min(8, eighths))] * cells, style)
        yield line
    yield styled(" " * MARGIN, (_axis(hours, cells), QUIET))
    if any((hour.millimetres or 0) >= WET_MM for hour in hours):
        yield _rain(forecast, hours, cells)


def _rain(forecast: Forecast, hours: list[_Hour], cells: int) -> Text:
    line = styled((f"{'wet':>{MARGIN - 1}} ", QUIET))
    most = max(hour.millimetres or 0 for hour in hours)
    for hour in hours:
        amount = hour.millimetres or 0
        block = BLOCKS[1 + round(7 * amount / max(most, HEAVY_MM))] if amount >= WET_MM else " "
        line.append(("?" if hour.millimetres is None else block) * cells, RAIN if hour.is_asked else UNASKED)
    asked = sum(each.precipitation_mm or 0 for each in forecast.periods)
    return line.append(f" {forecast.depth(asked)}" if asked >= WET_MM else "", RAIN)


def _axis(hours: list[_Hour], cells: int) -> str:
    axis = ""
    for number, hour in enumerate(hours):
        if hour.at.hour % (6 // cells) == 0 and number * cells >= len(axis):
            axis = axis.ljust(number * cells) + (f"{hour.at:%H} " if hour.at.hour else f"{hour.at:%a} ")
    return axis.rstrip()


def _by_period(forecasts: list[Forecast], width: int) -> Iterator[Text]:
    rows = [
        (_label(forecast, each, forecasts), forecast, each, each.low_c, each.high_c)
        for forecast in forecasts
        for each in forecast.periods
        if each.low_c is not None and each.high_c is not None
    ]
    if not 2 <= len(rows) <= MOST_BARS:
        return
    coldest, warmest = min(row[3] for row in rows), max(row[4] for row in rows)
    label_width = max(cell_len(row[0]) for row in rows)
    if (cells := min(BAR_WIDTH, width - label_width - 22)) < 8:
        return
    step = max(warmest - coldest, 1) / (cells - 1)
    for label, forecast, outlook, low, high in rows:
        line = styled(f"  {set_cell_size(label, label_width)}", (f"{forecast.degrees(low):>5} ", QUIET))
        filled = range(round((low - coldest) / step), round((high - coldest) / step) + 1)
        for cell in range(cells):
            line.append(*(("━", _colour(coldest + cell * step)) if cell in filled else ("·", QUIET)))
        line.append(f"{forecast.degrees(high):>5}  ")
        sky = _sky(forecast, outlook)
        yield line + sky if line.cell_len + sky.cell_len <= width else line


def _sky(forecast: Forecast, outlook: Outlook) -> Text:
    condition, wet = (outlook.condition or "").replace("_", " "), outlook.precipitation_mm or 0
    # The figure is that of melted snow, which would be taken for its depth.
    if wet < WET_MM or "snow" in condition:
        return styled((condition, QUIET))
    return styled((f"{condition} {forecast.depth(wet)}".strip(), RAIN))


def _label(forecast: Forecast, outlook: Outlook, forecasts: list[Forecast]) -> str:
    """Only what tells this row from the others."""
    starts = {each.start.replace(tzinfo=None) for one in forecasts for each in one.periods}
    days = {start.date() for start in starts}
    names = {each.place: each.place.partition(",")[0] for each in forecasts}
    if len(set(names.values())) < len(names):
        names = {place: place for place in names}
    parts = [
        set_cell_size(names[forecast.place], max(map(cell_len, names.values()))) * (len(names) > 1),
        f"{outlook.start:%a} {outlook.start.day:>2}" * (len(days) > 1),
        f"{outlook.start:%H:%M}" * (len(days) < len(starts) and len(forecast.periods) > 1),
    ]
    return " ".join(filter(None, parts))
