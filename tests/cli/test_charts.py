import pytest

from durable_agent.wire.questions import Step
from weather_cli.drawing.charts import UNASKED, chart_of
from weather_wire.questions import Answer, Place

OSLO, ROME = (
    Place(asked=name, name=name, label=f"{name}, Europe", latitude=0, longitude=0, timezone="Europe/Oslo")
    for name in ("Oslo", "Rome")
)
RISING = [float(hour) for hour in range(24)]


def period(start="2027-01-09T00:00+01:00", end="2027-01-10T00:00+01:00", **figures):
    return {"start": start, "end": end, "low_c": 0, "high_c": 10, "condition": "clear", **figures}


def day(temperatures=RISING, amounts=(0,) * 24, start="2027-01-09T00:00+01:00", periods=None):
    hourly = {"start": start, "temperature_c": temperatures, "precipitation_mm": amounts}
    return {"place": OSLO.label, "periods": periods or [period()], "hourly": hourly}


def drawn(*places, units="metric", width=80):
    step = Step(kind="tool", name="get_forecast", data={"units": units, "places": places}, milliseconds=1)
    answer = Answer(id="q", conversation="c", user="u", status="answered", steps=[step], places=[OSLO, ROME])
    return chart_of(answer, width)


def test_a_day_is_drawn_by_the_hour_in_the_answers_units():
    wet = day(amounts=[0] * 22 + [2, 23.4], periods=[period(precipitation_mm=25.4)])

    top, _, _, bottom, axis, rain = (line.plain for line in drawn(wet, units="imperial"))

    assert (top[:6], top[-2:], bottom[:8]) == ("  73° ", "██", "  32° ▂▂")
    assert axis.split() == ["Sat", "03", "06", "09", "12", "15", "18", "21"]
    assert rain.split() == ["wet", "▂▂██", "1.00", "in"]


def test_only_the_asked_hours_are_coloured():
    bottom = drawn(day(periods=[period("2027-01-09T12:00+01:00", "2027-01-09T18:00+01:00")]))[-2]

    hours = [(span.start - 6) // 2 for span in bottom.spans[1:] if span.style != UNASKED]
    assert hours == [12, 13, 14, 15, 16, 17]


def test_a_missing_hour_is_a_gap_and_is_not_drawn_as_dry():
    *_, bottom, _, rain = drawn(day([5, None, *RISING[2:]], [1, None] + [0] * 22))

    assert (bottom.plain[8:10], rain.plain[8:10]) == ("  ", "??")


def test_the_axis_follows_a_change_of_the_clocks():
    axis = drawn(day(start="2027-03-28T00:00+01:00"))[-1].plain

    assert axis.index("03") - axis.index("Sun") == 4


def test_places_share_one_scale():
    cold, warm = (
        period(low_c=-10, high_c=0),
        period(low_c=5, high_c=13, condition="rain", precipitation_mm=12),
    )

    lines = drawn({"place": OSLO.label, "periods": [cold]}, {"place": ROME.label, "periods": [warm]})

    assert [line.plain for line in lines] == [
        "  Oslo -10° ━━━━━━━━━━━·············   0°  clear",
        "  Rome   5° ···············━━━━━━━━━  13°  rain 12 mm",
    ]


@pytest.mark.parametrize("width", range(10, 70, 3))
def test_no_line_is_wider_than_the_terminal(width):
    days = [period(f"2027-01-1{n}T00:00+01:00", condition="partly_cloudy") for n in range(3)]
    wet = day(amounts=[9] * 24, periods=[period(precipitation_mm=216)])

    lines = drawn(wet, width=width) + drawn({"place": OSLO.label, "periods": days}, width=width)

    assert max((line.cell_len for line in lines), default=0) <= width


@pytest.mark.parametrize(
    "figures",
    ["Oslo", {"ticket": 7}, day([None] * 24), day([float("inf")] * 24), day() | {"place": "A wrong guess"}],
)
def test_what_is_no_forecast_of_the_answer_is_not_drawn(figures):
    assert drawn(figures) == []
