"""Tables as CSV."""

import csv
import io

import pytest

from durable_agent.wire.tables import Column, Table, as_csv, table_of
from weather_wire.questions import Answer

COLUMNS = [
    Column(key="place", label="Place", kind="text"),
    Column(key="date", label="Date", kind="time"),
    Column(key="low", label="Low", unit="°C"),
]


def read(table):
    return list(csv.reader(io.StringIO(as_csv(table), newline="")))


def test_numbers_and_dates_stay_as_they_are_and_a_missing_figure_is_empty():
    table = Table(columns=COLUMNS, rows=[["Leeds, UK", "2027-01-08", -3.5], ["京都", "2027-01-09", None]])

    assert read(table) == [
        ["Place", "Date", "Low (°C)"],
        ["Leeds, UK", "2027-01-08", "-3.5"],
        ["京都", "2027-01-09", ""],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+44", "-33.9, 151.2", "@home", "\t=1", " =1", "05401"])
def test_text_that_a_spreadsheet_would_read_as_something_else_stays_text(text):
    assert read(Table(columns=COLUMNS, rows=[[text, "2027-01-08", 1]]))[1][0] == f"'{text}"


def test_an_answers_table_is_that_of_its_last_turn():
    def step(place):
        table = Table(columns=COLUMNS, rows=[[place, "2027-01-08", 1]])
        return {
            "kind": "tool",
            "name": "query_weather",
            "data": {"table": table.model_dump()},
            "milliseconds": 1,
        }

    model = {"kind": "model", "name": "m", "milliseconds": 1}
    steps = [step("A guess"), model, step("Leeds"), step("Hull"), model]

    table = table_of(Answer(id="q", conversation="c", user="u", status="answered", steps=steps))

    assert [row[0] for row in table.rows] == ["Leeds", "Hull"]
