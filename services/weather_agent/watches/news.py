"""What in a finding is news to a watch's owner. No I/O and no clock."""

from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from weather_agent.store.records import digest
from weather_agent.store.watch_records import Told, WatchRecord
from weather_agent.watches.schedule import latest_briefing
from weather_common.languages import language
from weather_wire.findings import Event, Finding
from weather_wire.watches import Notice, NoticeKind

FAILING_AFTER = 3
# One forecast or one feed that drops an event may be a slip, as between a warning and its reissue.
FORGOTTEN_AFTER = 2
LATE_SECONDS = 120


def take_in(watch: WatchRecord, finding: Finding, now: float) -> list[Notice]:
    """Brings the watch up to date, and returns the notices that are now due."""
    is_briefing = watch.brief.rule.kind == "briefing"
    news = [*_health(watch, finding), *(_briefing if is_briefing else _events)(watch, finding, now)]
    watch.checked_at, watch.result = now, finding.text
    notices = []
    for kind, text in news:
        watch.notices += 1
        notices.append(
            Notice(
                id=digest(watch.key, str(watch.created_at), str(watch.notices)),
                user=watch.user,
                watch=watch.id,
                kind=kind,
                text=text if kind in ("failing", "recovered") else f"{text}\n{finding.credit}".strip(),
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
    new, worse, known, met = [], [], list(watch.told), []
    for event in finding.events:
        same = [each for each in known if _is_same(each, event, finding.apart_seconds)]
        if not same:
            new.append(event.text)
            same = [Told(start=event.start, end=event.end, kind=event.kind, level=event.level)]
            watch.told += same
        elif event.level >= max(each.level for each in same) + 1 - 1e-9:
            worse.append(event.text)
            for each in same:
                each.level = event.level
        for each in same:
            each.start, each.end = min(each.start, event.start), max(each.end, event.end)
        met += same

    for each in watch.told:
        is_clear = any(span.start <= max(each.start, now) < each.end <= span.end for span in finding.clear)
        each.checks_clear = each.checks_clear + 1 if is_clear and not any(each is e for e in met) else 0
    watch.told = [
        each
        for each in watch.told
        if each.checks_clear < FORGOTTEN_AFTER
        and (each.end + finding.apart_seconds > now or not finding.has_data)
    ]

    # Each warning stands alone. A week of rain that is found at once is one notice, not five.
    is_each_alone = watch.brief.rule.kind == "alerts"
    for text in new if is_each_alone else filter(None, ["\n".join(new)]):
        yield "triggered", text
    for text in worse if is_each_alone else filter(None, ["\n".join(worse)]):
        yield "worsened", language(watch.brief.language).say("watch.worse", text=text)


def _is_same(told: Told, event: Event, apart: float) -> bool:
    return told.kind == event.kind and event.start < told.end + apart and told.start < event.end + apart
