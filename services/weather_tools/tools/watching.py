"""What the agent's watches ask of this app. No model is told of these."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from durable_agent import AskUser, ToolError, tool
from weather_common.languages import language
from weather_tools.fetching.endpoint import DAY, Fetched
from weather_tools.inquiry import Inquiry
from weather_tools.queries.answering import reply_from, result_of
from weather_tools.queries.fetching import fetch_weather
from weather_tools.queries.planning import plan_stops
from weather_tools.queries.stop_weather import StopWeather
from weather_tools.sources.chain import Gathered
from weather_tools.sources.open_meteo.forecast import FORECAST_DAYS
from weather_tools.tools.alerts import WAIT_SECONDS
from weather_tools.watching.conditions import topic_of
from weather_tools.watching.forecasts import AHEAD_HOURS, as_period, find_in_forecast, spans_looked_at
from weather_tools.watching.warnings import digest_of, find_in_warnings
from weather_tools.watching.wording import describe_rule
from weather_tools.weather.needs import Ahead
from weather_tools.weather.outlooks import outlook_for
from weather_tools.weather.readings import Outlook
from weather_tools.wording.changes import describe_change
from weather_tools.wording.voice import Voice
from weather_tools.world import World
from weather_wire.findings import Brief, Finding, Findings, WarningDigests
from weather_wire.query import Query
from weather_wire.questions import Place
from weather_wire.rules import Rule
from weather_wire.tools import Call, ToolResult

# From this hour on, a briefing is about the next day.
EVENING = 17
MOST_PERIODS = 100
# A slower feed is picked up by the next poll, so that it does not hold up the warnings of the others.
POLL_WAIT_SECONDS = 3


@tool(reads_only=True, is_listed=False)
def prepare_watch(world: World, call: Call, rule: Rule) -> ToolResult:
    inquiry = Inquiry(world, call, [rule.place] if rule.place else [], rule.units)
    if len(inquiry.places) + len(inquiry.problems) > 1:
        raise AskUser(inquiry.language.say("watch.one_place"), [place.label for place in inquiry.places])
    (place,) = inquiry.places
    voice, periods = inquiry.voice(place), inquiry.periods(place, rule.when) if rule.when else []
    if periods and periods[-1].end.timestamp() <= world.clock():
        raise AskUser(voice.say("watch.over", when=voice.span(periods)))
    if len(periods) > MOST_PERIODS:
        raise AskUser(voice.say("watch.too_long"))
    if rule.kind == "alerts" and not world.alerts.covers(place):
        raise ToolError(voice.say("alerts.not_covered", place=place.area.name if place.area else place.label))
    text = describe_rule(voice, rule, place, periods, rule.ahead_hours or AHEAD_HOURS)
    brief = Brief(
        rule=rule, place=place, periods=periods, units=inquiry.units, language=call.language, text=text
    )
    return ToolResult(text=text, data=brief.model_dump(mode="json"))


@tool(reads_only=True, is_listed=False)
def check_watches(world: World, call: Call, briefs: list[Brief]) -> ToolResult:
    """The briefs are all for one place, whose forecast and warnings are each fetched once."""
    place = briefs[0].place
    inquiry = _inquiry_at(world, call, place)
    on_weather = [each for each in briefs if each.rule.kind in ("weather", "window")]
    on_warnings = [place] if any(each.rule.kind == "alerts" for each in briefs) else []
    pending = world.alerts.start(on_warnings, inquiry.now, is_watched=True)
    gathered = _forecast_for(inquiry, on_weather)
    warnings = pending.within(WAIT_SECONDS)

    def find(brief: Brief) -> Finding:
        voice = replace(inquiry.voice(place), language=language(brief.language), units=brief.units)
        if brief.rule.kind == "briefing":
            return _briefing(world, call, brief)
        if brief.rule.kind == "alerts":
            fetched = warnings[place].fetched
            finding = find_in_warnings(brief, warnings[place], voice)
            return _credited(finding, voice, [fetched] if fetched else [])
        # What was fetched hours ago would answer a question, but would let a watch sleep through a change.
        if gathered.is_from_earlier or not gathered.used:
            return Finding(text=voice.say("watch.no_source"), has_data=False)
        return _credited(find_in_forecast(brief, gathered.forecast, voice), voice, gathered.used)

    used = max((world.open_meteo.allowance_used(each.source) for each in gathered.used), default=0)
    findings = Findings(findings=[find(each) for each in briefs], allowance_used=used)
    return ToolResult(text="", data=findings.model_dump(mode="json"))


@tool(reads_only=True, is_listed=False)
def poll_warnings(world: World, call: Call, places: list[Place]) -> ToolResult:
    """A digest of each place's warnings, so that the agent checks only the places where they changed."""
    checked = world.alerts.poll(places, call.asked_at.timestamp(), POLL_WAIT_SECONDS)
    digests = [digest_of(checked[place]) if place in checked else None for place in places]
    return ToolResult(text="", data=WarningDigests(digests=digests).model_dump(mode="json"))


def _inquiry_at(world: World, call: Call, place: Place) -> Inquiry:
    return Inquiry(world, call.model_copy(update={"surroundings": [place]}), [])


def _forecast_for(inquiry: Inquiry, briefs: list[Brief]) -> Gathered:
    if not briefs:
        return Gathered()
    (place,), now = inquiry.places, inquiry.now
    ends = (span.end for brief in briefs for span in spans_looked_at(brief, now))
    end = min(max(ends, default=now), now + (FORECAST_DAYS - 1) * DAY)
    fields = {field for brief in briefs for field in topic_of(brief).fields}
    ahead = as_period(now // 3600 * 3600 - 3600, max(end, now + 3600), inquiry.voice(place))
    return inquiry.world.sources.gather({place: Ahead([ahead], now, tuple(sorted(fields)))})[place]


def _credited(finding: Finding, voice: Voice, used: Sequence[Fetched[Any]]) -> Finding:
    names = list(dict.fromkeys(each.source.name for each in used))
    finding.credit = voice.say("watch.credit", sources=voice.language.listed(names)) if names else ""
    return finding


def _briefing(world: World, call: Call, brief: Brief) -> Finding:
    """Warnings first, then what differs from the day before, then the day itself."""
    asking = call.model_copy(update={"surroundings": [brief.place], "language": brief.language})
    inquiry, aside = (Inquiry(world, asking, [], brief.units) for _ in range(2))
    voice = inquiry.voice(brief.place)
    day, before = ("tomorrow", "today") if voice.now.hour >= EVENING else ("today", "yesterday")
    query = Query(when=day, by="day", measures=("advice",))
    if not (weather := fetch_weather(inquiry, plan_stops(inquiry, query))):
        return Finding(text=voice.say("watch.no_source"), has_data=False)
    earlier = fetch_weather(aside, plan_stops(aside, Query(when=before)), warnings=False)
    inquiry.leads.append(describe_change(voice, _whole_day(weather), _whole_day(earlier), before))
    result = result_of(inquiry, query, reply_from(inquiry, weather))
    sources = voice.language.listed([each.name for each in result.sources])
    return Finding(text=result.text, credit=voice.say("watch.credit", sources=sources))


def _whole_day(weather: Sequence[StopWeather]) -> Outlook:
    return outlook_for(weather[0].forecast, weather[0].parts[0]) if weather else Outlook()
