"""Words that say where or when, and that were not read. The question is asked back, and the rest is kept."""

import re
from itertools import dropwhile, pairwise, takewhile

from weather_agent.reader.place_names import is_subject
from weather_agent.reader.sentence import Sentence, as_one_time
from weather_agent.reader.tokens import Token
from weather_common.when.words import plain
from weather_gazetteer import Gazetteer

_BETWEEN = ("determiners", "weak_leads")
_DATES_OR_HOURS = re.compile(r"\d\d?(-\d\d?)?")
_WHOLE_BY_THEMSELVES = ("day", "tonight", "tomorrow", "week", "weekend")
# Shorter words are too often the name of some village.
_SHORTEST_VILLAGE = 5
_TOPICS_AFTER_A_PLACE = ("checks", "weak_checks", "air", "sun", "sea", "alerts")


def question_back(sentence: Sentence, gazetteer: Gazetteer, has_earlier_days: bool) -> str | None:
    say = sentence.vocabulary.language.say
    if words := _vague_time(sentence, has_earlier_days):
        return say("reader.vague_time", words=" ".join(words))
    if words := (
        _half_read_time(sentence)
        or _times_that_do_not_join(sentence)
        or _loose_figures(sentence)
        or sentence.matches("other_clocks")
    ):
        return say("reader.half_read_time", words=" ".join(words))
    words = sentence.matches("offsets")
    if sentence.places in ([], ["home"]):
        words = words or _spot(sentence) or _village(sentence, gazetteer)
    return say("reader.vague_place", words=" ".join(words)) if words else None


def _vague_time(sentence: Sentence, has_earlier_days: bool) -> list[str]:
    """A holiday needs its date: the weekend of "Labor Day weekend" is not this one."""
    times = sentence.values("time")
    holiday = sentence.words("holidays") if not times or times == ["weekend"] else []
    shift = [] if has_earlier_days else sentence.words("shifts")
    return holiday or ([] if times else sentence.words("vague_times")) or shift


def _loose_figures(sentence: Sentence) -> list[str]:
    """As in "on the 12" and "Saturday 10 to 14", which may be dates or hours."""
    if sentence.has("units", "hour_unit") or "temperature" in sentence.values("measures"):
        return []
    return [
        word.text
        for lead, word in pairwise(sentence.tokens)
        if lead.role in (*_BETWEEN, "time") and word.role in ("number", None)
        if _DATES_OR_HOURS.fullmatch(word.key)
    ]


def _half_read_time(sentence: Sentence) -> list[str]:
    """The time in "before the match at 3" and "after Monday" is only the edge of the one that is meant."""
    for position, token in enumerate(sentence.tokens):
        if sentence.is_among(token, "edges"):
            clause = list(
                takewhile(lambda each: each.role not in ("stop", "comma"), sentence.tokens[position:])
            )
            if not clause[1:] and position and sentence.tokens[position - 1].role == "time":
                return [sentence.tokens[position - 1].text, token.text]  # "the morning after"
            times = [at for at, each in enumerate(clause) if each.role == "time"]
            # "Before my run tomorrow" is some time tomorrow.
            if times and (
                _after(clause, 0)[0].role == "time" or any(clause[at].key[0].isdigit() for at in times)
            ):
                return [each.text for each in clause[: times[-1] + 1]]
    return []


def _times_that_do_not_join(sentence: Sentence) -> list[str]:
    """With no "and" between them, "this date in 1990" is one time, and not today as well as that year."""
    # Only the first word of a phrase has its value. A bare list of days, "sat mon", is a list all the same.
    goes_on = any(each.value for each in sentence.follows("time", "time"))
    before, _ = sentence.times()
    is_a_list = all(plain(each).endswith(_WHOLE_BY_THEMSELVES) for each in before)
    is_split = len(before) == 2 and as_one_time(before) == " and ".join(before)
    return sentence.words("time") if goes_on and is_split and not is_a_list else []


def _spot(sentence: Sentence) -> list[str]:
    """As in "at my mum's", "on the Solent", "where my sister lives" and "the forecast for bitcoin"."""
    for position, token in enumerate(sentence.tokens):
        roles = [each.role for each in sentence.tokens[max(0, position - 1) : position + 2]]
        is_its_subject = roles[1:] == ["weak_leads", None] and roles[0] in (
            "weather",
            "forecast",
            "position_leads",
        )
        if is_its_subject or sentence.is_among(token, "spot_leads"):
            rest = _after(sentence.tokens, position)
            unknown = list(takewhile(lambda each: each.role is None, rest))
            if unknown and not _is_the_askers_own(sentence, position, unknown):
                end = len(sentence.tokens) - len(rest) + len(unknown)
                return [each.text for each in sentence.tokens[position:end]]
    return []


def _is_the_askers_own(sentence: Sentence, lead: int, unknown: list[Token]) -> bool:
    """ "In my village" and "on my drive" are where the asker is. "In my sister's village" need not be."""
    return (
        sentence.is_among(sentence.tokens[lead], "own_leads")
        and sentence.is_among(sentence.tokens[lead + 1], "possessives")
        and not any(each.key.endswith("s") for each in unknown)
    )


def _village(sentence: Sentence, gazetteer: Gazetteer) -> list[str]:
    """Without its capital, the first word of "ilkley weather" may be a place or not."""
    words = [each for each in sentence.tokens if each.role != "determiners"]
    beside = [
        *(b for a, b in pairwise(words) if a.role in ("weather", "forecast", "weak_leads")),
        *(a for a, b in pairwise(words) if b.role in ("weather", "forecast", "measures", "time")),
    ]
    tokens, language = sentence.tokens, sentence.vocabulary.language
    subjects = [each for at, each in enumerate(tokens) if is_subject(tokens, at, language)]
    first = [a for a, b in pairwise(tokens[:2]) if b.role in _TOPICS_AFTER_A_PLACE]
    beside += [each for each in (*subjects, *first) if not sentence.is_among(each, "everyday")]
    return [
        each.text
        for each in beside
        if each.role is None and len(each.key) >= _SHORTEST_VILLAGE - (each in subjects)  # "is vail cold"
        if any(match.is_own_name for match in gazetteer.towns_named(each.text))
    ][:1]


def _after(tokens: list[Token], position: int) -> list[Token]:
    return list(dropwhile(lambda each: each.role in _BETWEEN, tokens[position + 1 :]))
