from string import Formatter

import pytest

from weather_common.languages import languages

ENGLISH, *OTHERS = languages()


def flattened(entry, path=""):
    if not isinstance(entry, dict):
        return {path: entry}
    return {
        key: value for name, each in entry.items() for key, value in flattened(each, f"{path}.{name}").items()
    }


def slots(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("other", OTHERS, ids=lambda each: each.code)
def test_every_language_has_every_sentence_and_role(other):
    english, own = flattened(ENGLISH.sentences), flattened(other.sentences)

    assert own.keys() == english.keys()
    assert other.words.keys() == ENGLISH.words.keys()
    for key, template in own.items():
        assert (
            len(template) == len(english[key])
            if isinstance(template, list)
            else slots(template) <= slots(english[key])
        )
