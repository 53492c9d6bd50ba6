"""Plain questions whose right place and day are known, because each question is built from them.

Nothing here comes from the product: the cities have their own table, and only an answer's places and
periods are judged.
"""

import csv
import math
import random
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

SAME_CITY_DEGREES = 0.3

WORDINGS = (
    "Will it rain in {place} {day}?",
    "Will it rain {day} in {place}?",
    "Is it going to snow in {place} {day}?",
    "What's the weather in {place} {day}?",
    "What will the weather be like in {place} {day}?",
    "How hot will it be in {place} {day}?",
    "How cold will it get in {place} {day}?",
    "How windy will it be in {place} {day}?",
    "Will it be sunny in {place} {day}?",
    "Do I need an umbrella in {place} {day}?",
    "Any rain in {place} {day}?",
    "Give me the forecast for {place} {day}",
    "Tell me the weather for {place} {day} please",
    "Weather in {place} {day}",
    "Temperature in {place} {day}",
    "Forecast for {place} {day}",
    "{place} weather {day}",
    "{place} {day}",
    "{day}, will it rain in {place}?",
    "Weather in {place}, {day}",
    "Will it be dry in {place}, {day}?",
)
DAYS_IN_WORDS = {"today": 0, "tomorrow": 1, "the day after tomorrow": 2}
WEEKDAY_FORMS = ("on {date:%A}", "{date:%A}", "this {date:%A}")
DATE_FORMS = (
    "on {date.day} {date:%B}",
    "on {date:%B} {date.day}",
    "on {date:%B} {nth}",
    "on the {nth}",
    "on the {nth} of {date:%B}",
    "on {date.day} {date:%b}",
    "on {date:%A} {date.day} {date:%B}",
    "on {date:%Y-%m-%d}",
)
PLACE_FORMS = ("{name}", "{name}", "{name}, {country}", "{name} {country}")
CAPITALS = (str, str, str.lower, str.upper, str.capitalize)


class City(NamedTuple):
    name: str
    country: str
    latitude: float
    longitude: float
    zone: ZoneInfo


class PlainQuestion(NamedTuple):
    text: str
    city: City
    day: date


def plain_questions(count, seed, now):
    """So many different questions, as asked at `now`. The same seed gives the same questions."""
    chance, known, questions = random.Random(seed), cities(), {}
    while len(questions) < count:
        question = _question(chance, chance.choice(known), now)
        questions[question.text] = question
    return list(questions.values())


def outcome(question, answer):
    """right, wrong, or declined when the answer has no weather in it."""
    if not answer.places:
        return "declined"
    is_right = _is_only_there(answer.places, question.city) and _is_whole_day(answer.periods, question)
    return "right" if is_right else "wrong"


def cities():
    with Path(__file__).with_name("cities.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    return [City(name, country, float(y), float(x), ZoneInfo(zone)) for name, country, y, x, zone in rows]


def _question(chance, city, now):
    day, in_words = _day(chance, now.astimezone(city.zone).date())
    place = chance.choice(PLACE_FORMS).format(name=city.name, country=city.country)
    text = chance.choice(WORDINGS).format(place=place, day=in_words)
    return PlainQuestion(chance.choice(CAPITALS)(text[0].upper() + text[1:]), city, day)


def _day(chance, today):
    forms, furthest = chance.choice([(None, 0), (WEEKDAY_FORMS, 6), (DATE_FORMS, 10)])
    if not forms:
        words, ahead = chance.choice(list(DAYS_IN_WORDS.items()))
        return today + timedelta(ahead), words
    day = today + timedelta(chance.randint(1, furthest))
    ending = {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10 if day.day // 10 != 1 else 0, "th")
    return day, chance.choice(forms).format(date=day, nth=f"{day.day}{ending}")


def _is_only_there(places, city):
    position = (city.latitude, city.longitude)
    return all(math.dist((each.latitude, each.longitude), position) < SAME_CITY_DEGREES for each in places)


def _is_whole_day(periods, question):
    start, end = (datetime.combine(question.day + timedelta(n), time(), question.city.zone) for n in (0, 1))
    return bool(periods) and (min(p.start for p in periods), max(p.end for p in periods)) == (start, end)
