import re
import tomllib
from importlib.resources import files
from string import Formatter

import pytest

from tests.support.reading import plan_of
from weather_language import language, languages

CODES = [each.code for each in languages()]
# A language may build a sentence round a verb of its own, in place of the one that it is offered.
OPTIONAL_PLACEHOLDERS = {"have"}


def written(code):
    return tomllib.loads(files("weather_language").joinpath(f"{code}.toml").read_text("utf-8"))


def templates(entry, path=""):
    """Each sentence's path, with its text and then its other forms."""
    if isinstance(entry, str):
        return {path: [entry]}
    if isinstance(entry, dict) and "text" in entry:
        return {path: [entry["text"], *(each for form, each in entry.items() if form != "like")]}
    children = entry.items() if isinstance(entry, dict) else enumerate(entry)
    return {
        key: found
        for name, each in children
        if name != "singular_counts"
        for key, found in templates(each, f"{path}.{name}").items()
    }


def placeholders(template):
    return {
        name.removeprefix("padded_") for _, name, _, _ in Formatter().parse(template) if name
    } - OPTIONAL_PLACEHOLDERS


@pytest.mark.parametrize("code", CODES[1:])
def test_every_language_has_every_sentence_and_word_list(code):
    own, english = written(code), written("en")

    assert templates(own["sentences"]).keys() == templates(english["sentences"]).keys()
    assert own["words"].keys() == english["words"].keys()
    assert own["place_parts"].keys() == english["place_parts"].keys()


@pytest.mark.parametrize("code", CODES[1:])
def test_every_sentence_has_the_same_placeholders_as_in_english(code):
    english = templates(written("en")["sentences"])

    differing = {
        key: form
        for key, forms in templates(written(code)["sentences"]).items()
        for form in forms
        if key in english and placeholders(form) != placeholders(english[key][0])
    }

    assert differing == {}


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [
        ("query.places.yes", {"names": "Le Havre"}, "Oui, au Havre."),
        ("query.places.yes", {"names": "Les Sables-d'Olonne"}, "Oui, aux Sables-d'Olonne."),
        ("query.places.yes", {"names": "La Rochelle"}, "Oui, à La Rochelle."),
        ("figure.wind_from", {"direction": "ouest"}, "vent d’ouest"),
        ("time.date", {"day": 1, "month": "mai"}, "le 1er mai"),
        ("time.date", {"day": 21, "month": "mai"}, "le 21 mai"),
    ],
)
def test_french_contracts_where_a_value_meets_the_sentence(key, values, expected):
    assert language("fr").say(key, **values) == expected


def test_quoted_text_is_left_as_it_was_written():
    text = "de Le Mans: l'eau à 1 mai {place}"

    assert language("fr").say("format.quoted", text=text) == f"«\xa0{text}\xa0»"


def test_a_form_reaches_every_item_of_a_list():
    french = language("fr")
    wind = french.say("test.limited", measure=french.say("measures.gusts"), limits="entre 5 et 9 kn")
    tests = french.listed([french.entry("test.checks.fog")[0], wind])

    assert french.say("query.on_days_with", when="mai", tests=tests) == (
        "mai, les jours avec du brouillard et des rafales entre 5 et 9 kn"
    )


@pytest.mark.parametrize(("code", "expected"), [("en", "0 hours"), ("es", "0 horas"), ("fr", "0 heure")])
def test_each_language_says_which_counts_are_singular(code, expected):
    assert language(code).count("query.rows.hour", 0) == expected


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("key", ["no_command", "no_edit", "no_pause_until", "no_watch", "other", "than_what"])
def test_the_sentences_that_a_reply_suggests_can_be_read(reader, code, key):
    words = language(code)
    suggested = re.findall(words.say("format.quoted", text="(.+?)"), words.say(f"reader.{key}"))

    assert suggested
    assert [text for text in suggested if not plan_of(reader, text).calls] == []
