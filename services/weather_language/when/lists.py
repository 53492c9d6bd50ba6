"""Lists of days, in which hours, a week or a month that are said once apply to every day."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import combinations
from typing import NamedTuple

from weather_language.when.days import parse_days
from weather_language.when.hours import PARTS_OF_DAY, parse_hours
from weather_language.when.words import MONTHS, WEEKDAYS

_WEEKDAY, _MONTH, _PART = ("|".join(each) for each in (WEEKDAYS, MONTHS, PARTS_OF_DAY))
_WEEK = re.compile(r"(?:in )?\b((?:this|next|last) week)\b")
_ORDINAL = re.compile(r"(\d\d?)th")
# The plain form has no commas, so "Monday, Tuesday and Friday" arrives with two days side by side.
_LOST_COMMA = re.compile(
    rf"\b((?:{_WEEKDAY}|today|tomorrow)(?: (?:{_PART}))?(?= (?:{_WEEKDAY}|tomorrow)\b))"
    r"(?=.* (?:and|or) )"
)
_MONTH_LAST = re.compile(
    rf"(?<!at )(?<!to )(?<!between )(?<!{' )(?<!'.join(MONTHS)} )"
    r"(?<![\d:-])(\d\d?)(?:th)? (?:and |or )"
    rf"(?=(?:(?:{_WEEKDAY}) )?(\d\d?)(?:th)? "
    rf"((?:{_MONTH})(?: \d{{4}})?|(?:this|next|last) month)(?! \d\d?(?:th)?$))"
)
_DATES_SIDE_BY_SIDE = re.compile(r"\b(\d\d?(?:th)?)(?=(?: \d\d?(?:th)?)+ (?:and|or) )")
_MONTH_FIRST = re.compile(
    rf"(?<!between )\b({_MONTH}) (\d\d?)(?:th)? (?:and|or) (\d\d?)(?:th)?\b(?!:| (?:{_MONTH}|day|week|hour))"
)
# "Saturday and Monday" crosses into the next week, but "Sunday or Saturday" is one weekend said backwards.
_LONGEST_STEP = 3


class Item(NamedTuple):
    """One member of a list: its days, and the words for its hours on either side of them."""

    before: str
    days: str
    after: str
    week: str = ""

    @property
    def phrase(self) -> str:
        return " ".join(filter(None, (self.before, self.days, self.week, self.after)))

    @property
    def has_hours(self) -> bool:
        return bool(self.before or self.after)


def items_of(phrase: str) -> list[Item]:
    """The list's members, each written in full. Words that name no days are kept whole, in `after`."""
    said = [_item(each) for each in _members(_LOST_COMMA.sub(r"\1 and", phrase))]
    return [item for group in _groups(_with_weeks(said)) for item in group]


def follows(item: Item, neighbour: Item) -> bool:
    """A weekday follows on from a day of the week, and "13th" from a date. Neither does from "Christmas"."""
    if _ORDINAL.fullmatch(item.days):
        return any(map(str.isdigit, neighbour.days))
    return not item.week and neighbour.days.endswith((*WEEKDAYS, "weekend", "tomorrow"))


def day_beside(days: str, neighbour: date, today: date, looking_back: bool) -> date | None:
    """The date of a bare "Tuesday" or "13th", given the day said before it, or after it if looking back.

    None if the words mean what they would mean alone.
    """
    sign = -1 if looking_back else 1
    if ordinal := _ORDINAL.fullmatch(days):
        step = int(ordinal[1]) - neighbour.day
        day = neighbour + timedelta(step)
        return day if step * sign >= 0 and day.month == neighbour.month else None
    if days not in WEEKDAYS:
        return None
    weekday = WEEKDAYS.index(days)
    step = (weekday - neighbour.weekday()) * sign
    if step >= 0 or step % 7 <= _LONGEST_STEP or weekday == today.weekday():
        return neighbour + timedelta(step % 7 * sign)
    # In "next Friday or Thursday", both are in one week.
    return None if 0 <= (neighbour - today).days * sign < 7 else neighbour + timedelta(step * sign)


def with_months(phrase: str) -> str:
    """Writes "12 and 13 March" as "12th March and 13 March". The 30th in "30th and 2 March" is left alone."""

    def from_later(found: re.Match[str]) -> str:
        is_same_month = int(found[1]) - int(found[2]) < 14
        return f"{found[1]}th {found[3]} and " if is_same_month else found[0]

    def from_earlier(found: re.Match[str]) -> str:
        month = MONTHS[(MONTHS.index(found[1]) + (int(found[2]) - int(found[3]) >= 14)) % 12]
        return f"{found[1]} {found[2]} and {month} {found[3]}"

    listed = _DATES_SIDE_BY_SIDE.sub(r"\1 and", phrase)
    written = _MONTH_FIRST.sub(from_earlier, _MONTH_LAST.sub(from_later, listed))
    return phrase if written == phrase else with_months(written)


def _members(phrase: str) -> list[str]:
    members: list[str] = []
    for words in re.split(" (?:and|or) ", phrase):
        if members and members[-1].count("between ") > members[-1].count(" and "):
            members[-1] += f" and {words}"
        else:
            members.append(words)
    return members


def _item(words: str) -> Item:
    if week := _WEEK.search(words):
        item = _split(" ".join(_WEEK.sub("", words, count=1).split()))
        if all(each in WEEKDAYS for each in item.days.removeprefix("from ").split(" to ")):
            return item._replace(week=week[1])
    return _split(words)


def _split(phrase: str) -> Item:
    words = phrase.split()
    for start, end in sorted(combinations(range(len(words) + 1), 2), key=lambda span: span[0] - span[1]):
        if parse_days(days := " ".join(words[start:end])):
            return Item(" ".join(words[:start]), days, " ".join(words[end:]))
    return Item("", "", phrase)


def _with_weeks(items: list[Item]) -> list[Item]:
    """Gives a week to the days said before it. Those after it follow on from it anyway."""
    shared, later = [], None
    for item in reversed(items):
        if later and later.week and not item.week and {item.days, later.days} <= {*WEEKDAYS}:
            # In "Friday and Monday next week", the Friday is in this week.
            steps_back = WEEKDAYS.index(item.days) - WEEKDAYS.index(later.days)
            is_same_week = later.week != "next week" or steps_back < _LONGEST_STEP
            item = item._replace(week=later.week if is_same_week else "")
        later = item if item.days else later
        shared.append(item)
    return shared[::-1]


def _groups(items: list[Item]) -> Iterator[list[Item]]:
    """Finds each run of members that share their hours, and gives every day in it all of those hours."""
    done = 0
    for position, item in enumerate(items):
        if position < done or not (item.days and item.has_hours):
            continue
        first, end = position, position + 1
        if item.before:  # "mornings and evenings on Friday and Saturday"
            first = _run_start(items, position, done, of_days=False)
            end = _run_end(items, end, of_days=True)
        else:  # "Friday and Saturday mornings and evenings"
            first = _run_start(items, position, done, of_days=True)
            first = _run_start(items, position, done, of_days=False) if first == position else first
        end = _run_end(items, end, of_days=False, until_next_group=True)
        yield items[done:first]
        yield _combined(items[first:end], item)
        done = end
    yield items[done:]


def _is_bare(item: Item, of_days: bool) -> bool:
    """Whether it names only days, or else only hours."""
    return not item.has_hours if of_days else not item.days and bool(parse_hours(item.after))


def _run_start(items: list[Item], start: int, limit: int, of_days: bool) -> int:
    while start > limit and _is_bare(items[start - 1], of_days):
        start -= 1
    return start


def _run_end(items: list[Item], start: int, of_days: bool, until_next_group: bool = False) -> int:
    end = start
    while end < len(items) and _is_bare(items[end], of_days):
        end += 1
    # In "morning on Friday and noon and evening on Sunday", the noon is Sunday's.
    is_for_later_days = (
        until_next_group and end < len(items) and items[end].before and items[start - 1].before
    )
    return start if is_for_later_days else end


def _combined(group: list[Item], full: Item) -> list[Item]:
    days = [each for each in group if each.days]
    whole = [each for each in days if each is not full and _stays_whole(each, full)]
    hours = [each for each in group if each.has_hours]
    return whole + [_on(day, each, full) for day in days if day not in whole for each in hours]


def _stays_whole(day: Item, full: Item) -> bool:
    """True of the first in "today and tonight", "Friday and Friday night" or "today and tomorrow morning"."""
    is_same_day = (day.days, day.week) == (full.days, full.week)
    is_one_word = full.days in ("today", "yesterday") and full.after in PARTS_OF_DAY
    return is_same_day or is_one_word or (day.days == "today" and full.after.endswith("morning"))


def _on(day: Item, hours: Item, full: Item) -> Item:
    if full.after == "night" and hours.after == "in morning":  # "tonight and in the morning"
        return Item("", f"day after {day.days}", hours.after, day.week)
    return day._replace(before=hours.before, after=hours.after)
