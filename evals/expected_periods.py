"""What labelled time words mean by the contract, worked out with none of the product's own code."""

import re
from datetime import date, datetime, time, timedelta

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
MONTHS = "january february march april may june july august september october november december"
PARTS = {
    "morning": (6, 12),
    "afternoon": (12, 18),
    "evening": (18, 23),
    "tonight": (18, 30),
    "night": (18, 30),
}
COUNTING = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: value for value, word in enumerate(COUNTING.split(), start=1)}
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
NOW = r"(right )?now|current(ly)?|(at the )?moment"


def acceptable_spans(labels, now):
    """Each start and end on the local clock that would be right, or None if these rules cannot say."""
    words = re.sub(
        r"\b(for|on|the|of|about|all day|all|whole|entire|over|in|during)\b|'s\b",
        " ",
        " ".join(labels).lower(),
    )
    words = re.sub(r"\b(today|tomorrow|week|weekend|tonight)s\b", r"\1", " ".join(words.split()))
    words = re.sub(r"\b(sunrise|sunset|hourly)\b ?|overnight (?=tonight)", "", words).strip()  # name no days
    words = re.sub(
        rf"\b({'|'.join(NUMBERS)})(?= [ap]\.? ?m\b)", lambda number: str(NUMBERS[number[1]]), words
    )
    today, hour = now.date(), now.replace(minute=0, second=0, microsecond=0)
    this_hour, whole_day = (hour, hour + timedelta(hours=1)), _span(today, today)
    if not words or re.fullmatch(NOW, words):
        return [this_hour, whole_day] if not words or "current" in words else [this_hour]
    words = re.sub(rf"\b({NOW})\b", "", words)  # "my current location" is labelled as a time too
    hours, words = _hours(words)
    days = _days(words, today)
    if days is None or hours is None:
        return days and [_span(*each) for each in days]
    # With no day named, hours that are over mean tomorrow's.
    dates = [first for first, _ in days] + [today + timedelta(1)] * (not words)
    spans = [_span(each, each, *hours) for each in dates]
    return [span for span in spans if words or span[1] > now][: 1 if not words else None]


def _span(first, last, start=0, end=24):
    return tuple(
        datetime.combine(day, time()) + timedelta(hours=hours) for day, hours in ((first, start), (last, end))
    )


def _hours(words):
    """The hours named, and the words that are left."""
    hours = None
    if part := re.search(rf"(?:this |at |over)?({'|'.join(PARTS)})\b", words):
        is_today = part[0].startswith("this") or part[1] == "tonight"
        hours, words = PARTS[part[1]], words.replace(part[0], "today" if is_today else "")
    if clock := re.search(
        r"(?:at |around |after )?(?:(\d\d?)(?::\d\d)? ?([ap])\.? ?m\.?|(?:12:00 )?noon)", words
    ):
        start = int(clock[1]) % 12 + 12 * (clock[2] == "p") if clock[1] else 12
        hours, words = (start, 24 if "after" in clock[0] else start + 1), words.replace(clock[0], "")
    return hours, " ".join(dict.fromkeys(words.split()))


def _days(words, today):
    monday = today - timedelta(today.weekday())

    def run(start, offset, count=1):
        return (start + timedelta(offset), start + timedelta(offset + count - 1))

    fixed = {
        "|today|day|day today|later|later today|rest day": [run(today, 0)],
        "tomorrow": [run(today, 1)],
        "yesterday": [run(today, -1)],
        "day after( tomorrow)?": [run(today, 2)],
        "(this )?weekend": [run(monday, 5, 2)],
        "next weekend": [run(monday, 12, 2)],
        "this week|rest week": [(today, monday + timedelta(6))],
        "(one )?week|weekly|extended": [(today, monday + timedelta(6)), run(today, 0, 7)],
        "(next|following) week": [run(monday, 7, 7)],
        "(upcoming|coming) week|week ahead": [(today, monday + timedelta(6)), run(today, 0, 7)],
        "(this )?(upcoming|coming) weekend": [run(monday, 5, 2)],
        "today and tomorrow|today tomorrow": [run(today, 0, 2)],
        "(next|coming) (few|couple|several) days": [run(today, 0, count) for count in (2, 3, 4, 5)],
        # The forecast ends after 16 days.
        f"this month|{MONTHS.split()[today.month - 1]}": [run(today, 0, 16)],
    }
    for pattern, days in fixed.items():
        if re.fullmatch(pattern, words):
            return days
    if named := re.fullmatch(rf"(this |next )?({'|'.join(DAYS)})( this week)?", words):
        coming = run(today, (DAYS.index(named[2]) - today.weekday()) % 7)
        # The contract leaves "next Friday" open, so either reading is right.
        return [coming, run(monday, 7 + DAYS.index(named[2]))] if named[1] == "next " else [coming]
    if counted := re.fullmatch(rf"(?:next )?(\d+|{'|'.join(NUMBERS)})[ -]days?(?: today)?", words):
        return [run(today, 0, NUMBERS.get(counted[1]) or int(counted[1]))]
    if dated := re.fullmatch(rf"({MONTHS.replace(' ', '|')}) (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})", words):
        return [run(date(int(dated[3]), MONTHS.split().index(dated[1]) + 1, int(dated[2])), 0)]
    if words in ORDINALS.split() and (day := ORDINALS.split().index(words) + 1) >= today.day:
        return [run(today.replace(day=day), 0)]
    return None
