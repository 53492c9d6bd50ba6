"""Watches and notices."""

from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from rich.console import RenderableType
from rich.text import Text

from weather_cli.drawing.text import ACCENT, BAD, DOUBTFUL, GOOD, QUIET, Paragraph, clock, from_now, styled
from weather_wire.watches import Notice, Watch, WatchList

_STATUS_STYLES = {"active": GOOD, "paused": DOUBTFUL, "failing": BAD, "overdue": BAD}
_NOTICE_STYLES = {"triggered": DOUBTFUL, "worsened": BAD, "failing": BAD, "recovered": GOOD}


def watch_list(listed: WatchList) -> Iterator[RenderableType]:
    indent = max((len(each.id) for each in listed.watches), default=0) + 2
    for watch in reversed(listed.watches):
        yield Paragraph(styled((watch.text, "bold")), styled((f"{watch.id}.".ljust(indent), ACCENT)))
        for name, body in _facts(watch):
            yield Paragraph(body, styled((f"{'':<{indent}}{name:<12}", QUIET)))
        yield Text()
    for note in listed.notes:
        yield Paragraph(styled(note))


def notice_line(notice: Notice) -> Paragraph:
    label = styled(
        (f"{clock(notice.at.astimezone()):<16}  ", QUIET),
        (f"{notice.kind:<9}  ", _NOTICE_STYLES.get(notice.kind, ACCENT)),
    )
    return Paragraph(styled(notice.text, (f" (watch {notice.watch}{', late' * notice.late})", QUIET)), label)


def _facts(watch: Watch) -> Iterator[tuple[str, Text]]:
    def moment(at: datetime | None, otherwise: str) -> Text:
        if not at:
            return styled(otherwise)
        there = at.astimezone(ZoneInfo(watch.place.timezone))
        return styled(from_now(at), (f", {clock(there)} {there:%Z}", QUIET))

    yield "Status", styled((watch.status, _STATUS_STYLES[watch.status]))
    if watch.paused_until:
        yield "Resumes", moment(watch.paused_until, "")
    yield "Last check", moment(watch.last_check, "none yet")
    if watch.last_result:
        yield "Result", styled(watch.last_result)
    is_due = watch.status != "overdue" and watch.next_check and watch.next_check < datetime.now(UTC)
    yield "Next check", styled("due now") if is_due else moment(watch.next_check, "none")
    if watch.ends_at:
        yield "Ends", moment(watch.ends_at, "")
