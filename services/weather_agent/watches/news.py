"""What in a finding is news to a watch's owner. No I/O and no clock."""

from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from durable_agent.extensions import digest
from weather_agent.watches.records import Told, WatchRecord
from weather_agent.watches.schedule import latest_briefing
from weather_common.languages import language
from weather_wire.findings import Event, Finding
from weather_wire.watches import Notice, NoticeKind

FAILING_AFTER = 3
# One forecast or one feed that drops an event may be a slip, as between a warning and its reissue.
FORGOTTEN_AFTER = 2
# An update that extends a warning can be seen a little after the warning's end.
UPDATE_SECONDS = 900
IDS_REMEMBERED = 200
LATE_SECONDS = 120
CLEARLY = 1 - 1e-9


def take_in(watch: WatchRecord, finding: Finding, now: float) -> list[Notice]:
    """Brings the watch up to date, and returns the notices that are now due."""
    is_briefing = watch.brief.rule.kind == "briefing"
    news = [*_health(watch, finding), *(_briefing if is_briefing else _events)(watch, finding, now)]
    watch.checked_at, watch.result, watch.warnings_digest = now, finding.text, finding.warnings_digest
    return _as_notices(watch, news, finding.credit, now)


def ended_unchecked(watch: WatchRecord, now: float) -> list[Notice]:
    """For a watch whose last hours went by in an outage, which would otherwise look like good news."""
    watch.checked_at = now
    text = language(watch.brief.language).say("watch.ended_unchecked", id=watch.id, rule=watch.brief.text)
    return _as_notices(watch, [("failing", text)], "", now)


def _as_notices(
    watch: WatchRecord, news: list[tuple[NoticeKind, str]], credit: str, now: float
) -> list[Notice]:
    notices = []
    for kind, text in news:
        watch.notices += 1
        notices.append(
            Notice(
                id=digest(watch.key, str(watch.created_at), str(watch.notices)),
                user=watch.user,
                watch=watch.id,
                kind=kind,
                text=text if kind in ("failing", "recovered") else f"{text}\n{credit}".strip(),
                at=datetime.fromtimestamp(now, UTC),
                late=kind == "briefing" and now - watch.briefed_until > LATE_SECONDS,
            )
        )
    return notices


def _health(watch: WatchRecord, finding: Finding) -> Iterator[tuple[NoticeKind, str]]:
    words, was_failing = language(watch.brief.language), watch.misses >= FAILING_AFTER
    watch.misses = 0 if finding.has_data else watch.misses + 1
    if was_failing and finding.has_data:
        yield "recovered", words.say("watch.recovered", id=watch.id, rule=watch.brief.text)
    if watch.misses == FAILING_AFTER:
        yield "failing", words.say("watch.failing", id=watch.id, rule=watch.brief.text, reason=finding.text)


def _briefing(watch: WatchRecord, finding: Finding, now: float) -> Iterator[tuple[NoticeKind, str]]:
    due = latest_briefing(watch.brief, now)
    if finding.has_data and due > watch.briefed_until:
        watch.briefed_until = due
        clock = f"{datetime.fromtimestamp(due, ZoneInfo(watch.brief.place.timezone)):%H:%M}"
        late = [language(watch.brief.language).say("watch.late", time=clock)] * (now - due > LATE_SECONDS)
        yield "briefing", "\n".join([*late, finding.text])


def _events(watch: WatchRecord, finding: Finding, now: float) -> Iterator[tuple[NoticeKind, str]]:
    new, worse, fresh = [], [], []
    for event in finding.events:
        same = [each for each in watch.told if _is_same(each, event, finding.apart_seconds)]
        if not same:
            fresh.append(Told(**event.model_dump(exclude={"text", "replaces"})))
        if not same or _has_new_number(event, same):
            new.append(event.text)
        elif event.level >= max(each.level for each in same) + CLEARLY:
            worse.append(event.text)
    watch.told = [*(each for each in watch.told if _follow(each, finding, now)), *fresh]

    # Each warning stands alone. A week of rain that is found at once is one notice, not five.
    is_each_alone = watch.brief.rule.kind == "alerts"
    for text in new if is_each_alone else filter(None, ["\n".join(new)]):
        yield "triggered", text
    for text in worse if is_each_alone else filter(None, ["\n".join(worse)]):
        yield "worsened", language(watch.brief.language).say("watch.worse", text=text)


def _follow(told: Told, finding: Finding, now: float) -> bool:
    """Brings an event that was told up to date, and says whether it is still to be remembered."""
    if same := [each for each in finding.events if _is_same(told, each, finding.apart_seconds)]:
        level = max(each.level for each in same)
        _merge(told, same)
        # Once it has clearly eased, a return to what it was is news again.
        told.checks_clear, told.checks_milder = (
            0,
            told.checks_milder + 1 if level <= told.level - CLEARLY else 0,
        )
        if level >= told.level + CLEARLY or told.checks_milder >= FORGOTTEN_AFTER:
            told.level, told.checks_milder = level, 0
        return True
    is_clear = any(span.start <= max(told.start, now) < told.end <= span.end for span in finding.clear)
    told.checks_clear = told.checks_clear + 1 if is_clear else 0
    if told.ids:  # a warning that has dropped out of its feed may be back at any time before its end
        return told.end + UPDATE_SECONDS > now
    return told.checks_clear < FORGOTTEN_AFTER and (
        told.end + finding.apart_seconds > now or not finding.has_data
    )


def _merge(told: Told, same: list[Event]) -> None:
    ids, end = [each for event in same for each in event.ids], max(each.end for each in same)
    missing = [each for each in told.ids if not any(each in (*event.ids, *event.replaces) for event in same)]
    # An update can bring a warning's end forward. Whatever has only dropped out keeps the end that it had.
    told.end = end if told.ids and not missing else max(told.end, end)
    told.start, told.ids = min(told.start, same[0].start), [*missing[-IDS_REMEMBERED:], *ids]
    numbers = [each for event in same for each in event.tracking_numbers]
    earlier = [each for each in told.tracking_numbers if each not in numbers]
    told.tracking_numbers = [*earlier[-IDS_REMEMBERED:], *numbers]


def _is_same(told: Told, event: Event, apart: float) -> bool:
    if told.kind != event.kind:
        return False
    if {*told.ids, *told.tracking_numbers} & {*event.replaces, *event.tracking_numbers}:
        return True
    overlaps = event.start < told.end + apart and told.start < event.end + apart
    # Once a warning has been gone for a while, only its id or its end shows that it is the one that is back.
    is_back = told.end == event.end or not set(told.ids).isdisjoint(event.ids)
    return overlaps and (told.checks_clear < FORGOTTEN_AFTER or is_back)


def _has_new_number(event: Event, same: list[Told]) -> bool:
    """A second tornado warning is news even while the first is in force."""
    known = {number for each in same for number in each.tracking_numbers}
    return bool(known) and not known.issuperset(event.tracking_numbers)
