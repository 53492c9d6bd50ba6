"""Official warnings as events. Services reissue one under a new id, so its kind and time tell it apart."""

import re
from collections import defaultdict

from weather_gazetteer import fold
from weather_tools.alerts.alert import SEVERITIES, Alert
from weather_tools.alerts.checking import Checked
from weather_tools.fetching.endpoint import DAY
from weather_tools.wording.alerts import describe_briefly, quote_details
from weather_tools.wording.voice import Voice
from weather_wire.findings import Brief, Event, Finding, Span

# Short, because a second tornado warning can follow the first within the hour.
APART_SECONDS = 900
_LEVEL_WORDS = re.compile(r"\b(?:yellow|orange|amber|red|minor|moderate|severe|extreme)\b")


def find_in_warnings(brief: Brief, checked: Checked, voice: Voice) -> Finding:
    now = voice.now.timestamp()
    kinds = defaultdict(list)
    for alert in (checked.during(brief.periods) if brief.periods else checked).alerts:
        if _is_wanted(alert, brief):
            kinds[" ".join(_LEVEL_WORDS.sub("", fold(alert.event)).split())].append(alert)
    events = [
        _event(brief, voice, kind, group)
        for kind, alike in kinds.items()
        for group in _overlapping(alike, now)
    ]
    if checked.status == "checked":
        text = events[0].text.partition("\n")[0] if events else voice.say("watch.no_warnings")
    else:
        text = voice.say("alerts.not_checked", places=brief.place.name)
    return Finding(
        text=text,
        has_data=checked.status == "checked",
        events=events,
        apart_seconds=APART_SECONDS,
        clear=[Span(start=0, end=now + 365 * DAY)] if checked.status == "checked" else [],
    )


def _is_wanted(alert: Alert, brief: Brief) -> bool:
    least = brief.rule.severity or "minor"
    # One whose level is not stated may be the worst of all.
    is_bad_enough = alert.severity == "unknown" or SEVERITIES.index(alert.severity) >= SEVERITIES.index(least)
    return is_bad_enough and alert.is_of(brief.rule.hazard or "")


def _span(alert: Alert, now: float) -> tuple[float, float]:
    return max(alert.starts or now, now), alert.ends or max(alert.starts or now, now) + DAY


def _overlapping(alike: list[Alert], now: float) -> list[list[Alert]]:
    groups: list[list[Alert]] = []
    for alert in sorted(alike, key=lambda each: _span(each, now)):
        if groups and _span(alert, now)[0] <= max(_span(each, now)[1] for each in groups[-1]) + APART_SECONDS:
            groups[-1].append(alert)
        else:
            groups.append([alert])
    return groups


def _event(brief: Brief, voice: Voice, kind: str, group: list[Alert]) -> Event:
    starts, ends = zip(*(_span(each, voice.now.timestamp()) for each in group), strict=True)
    worst_first = sorted(group, key=lambda each: -SEVERITIES.index(each.severity))
    lines = [*describe_briefly(voice, brief.place, worst_first), *quote_details(voice, worst_first)[:1]]
    level = SEVERITIES.index(worst_first[0].severity)
    return Event(start=min(starts), end=max(ends), kind=kind, level=level, text="\n".join(lines))
