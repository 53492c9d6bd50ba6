"""The terminal draws a result's table as it is, and converts nothing."""

import pytest

from durable_agent.wire.questions import Step
from weather_cli.drawing.charts import chart_of
from weather_wire.questions import Answer, Place

OSLO, ROME = (
    Place(asked=name, name=name, label=f"{name}, Europe", latitude=0, longitude=0, timezone="Europe/Oslo")
    for name in ("Oslo", "Rome")
)
RISING = list(range(32, 56))


def table(time, units, rows):
    figures = [{"key": key, "label": key.capitalize(), "unit": unit} for key, unit in units.items()]
    where = [{"key": "place", "label": "Place", "kind": "text"}, {"key": time, "label": "", "kind": "time"}]
    return {"columns": [*where, *figures], "rows": rows}


def day(temperatures=RISING, amounts=(0,) * 24, place=OSLO.label):
    figures = enumerate(zip(temperatures, amounts, strict=True))
    rows = [[place, f"2027-01-09T{hour:02}:00:00+01:00", *each] for hour, each in figures]
    return table("start", {"temperature": "°F", "rain": "in"}, rows)


def days(*rows):
    return table("date", {"temperature_low": "°C", "temperature_high": "°C", "precipitation": "mm"}, rows)


def lines_of(answer, width=80):
    return [line.plain for line in chart_of(answer, width)]


def drawn(rows, width=80):
    step = Step(kind="tool", name="query_weather", data={"table": rows}, milliseconds=1)
    answer = Answer(id="q", conversation="c", user="u", status="answered", steps=[step], places=[OSLO, ROME])
    return lines_of(answer, width)


def test_a_day_is_drawn_by_the_hour_in_the_tables_units():
    title, top, _, _, bottom, axis, rain = drawn(day(amounts=[0] * 22 + [0.1, 0.92]))

    assert (title.strip(), top[:10], top[-2:], bottom[:12]) == (
        "Temperature",
        "    55 °F ",
        "██",
        "    32 °F ▂▂",
    )
    assert axis.split() == ["Sat", "03", "06", "09", "12", "15", "18", "21"]
    assert rain.split() == ["Rain", "▁▁██", "≤0.92", "in"]


def test_a_missing_hour_is_not_drawn_as_cold_or_dry():
    *_, bottom, _, rain = drawn(day([40, None, *RISING[2:]], [1, None] + [0] * 22))

    assert (bottom[12:14], rain[12:14]) == ("??", "??")


def test_places_share_one_scale():
    assert drawn(days([OSLO.label, "2027-01-09", -10, 0, 0], [ROME.label, "2027-01-09", 5, 13, 12])) == [
        "  Oslo  -10 °C ━━━━━━━━━━━·············    0 °C",
        "  Rome    5 °C ···············━━━━━━━━━   13 °C  12 mm",
    ]


def test_the_figure_asked_for_is_drawn_as_the_text_gives_it(tools, chat):
    tools.switch(weather={"wind_kmh": 45})
    answer = chat("Wind in Oslo for the next 3 days")

    figures = {" ".join(line.split()[-2:]) for line in lines_of(answer)}

    assert len(figures) == 1
    assert f"wind up to {figures.pop()}" in answer.text


def test_a_year_is_drawn_whole(chat):
    title, *_, axis = lines_of(chat("How much rain fell in Leeds last year?"))

    assert (title.strip(), axis.split()[:2], axis.split()[-1] in ("Nov", "Dec")) == (
        "Rain",
        ["1", "Jan"],
        True,
    )


@pytest.mark.parametrize("width", range(10, 70, 7))
def test_no_line_is_wider_than_the_terminal(width):
    week = days(*([OSLO.label, f"2027-01-1{n}", 0, 10, 216] for n in range(7)))

    assert max(map(len, drawn(day(amounts=[9] * 24), width) + drawn(week, width)), default=0) <= width


@pytest.mark.parametrize(
    "rows",
    [
        "Oslo",
        table("ticket", {"age": ""}, [[OSLO.label, "7", 1]] * 2),
        day([None] * 24),
        day(place="A wrong guess"),
    ],
)
def test_what_is_no_weather_of_the_answer_is_not_drawn(rows):
    assert drawn(rows) == []
