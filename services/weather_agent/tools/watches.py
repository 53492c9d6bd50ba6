"""Setting, listing and changing watches, in a conversation or through MCP."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from durable_agent import AskUser, ToolError, tool
from durable_agent.extensions import NotFound, OverLimit
from weather_agent.watches.service import WatchService
from weather_common.languages import Language, language
from weather_gazetteer import fold
from weather_wire.rules import Rule
from weather_wire.tools import Call, ToolResult
from weather_wire.watches import Watch

MOST_LISTED = 20


@tool(reads_only=False)
async def set_watch(service: WatchService, call: Call, rule: Rule) -> ToolResult:
    """Only if the user asks to be told later: watches a place for `check` or a limit, for a dry window or
    for official alerts, or briefs them on it regularly."""
    words = language(call.language)
    try:
        watch, is_new = await service.add(rule, call)
    except OverLimit as error:
        raise ToolError(str(error)) from None
    except NotFound:  # cancelled since this call first ran
        return ToolResult(text=words.say("watch.none"))
    lines = [words.say("watch.set" if is_new else "watch.already", id=watch.id, rule=watch.text)]
    if watch.last_result:
        lines.append(words.say("watch.so_far", result=_result(watch)))
    elif watch.next_check and rule.kind == "briefing":
        lines.append(words.say("watch.first", time=_moment(watch.next_check, words)))
    notes = await service.notes(call.user, words)
    data = {"watch": watch.model_dump(mode="json")}
    return ToolResult(text="\n".join([*lines, *notes]), leads=lines, notes=notes, data=data)


@tool(reads_only=True)
async def list_watches(service: WatchService, call: Call) -> ToolResult:
    """The user's watches and briefings."""
    words = language(call.language)
    listed = await service.newest(call.user, words=words)
    shown = listed.watches[:MOST_LISTED]
    lines = [_described(each, words) for each in reversed(shown)]
    lines += [words.say("watch.more")] * (len(shown) < len(listed.watches))
    text = "\n".join([*lines, *listed.notes]) if shown else words.say("watch.none")
    return ToolResult(text=text, data={"watches": [each.model_dump(mode="json") for each in shown]})


@tool(reads_only=False)
async def change_watches(
    service: WatchService,
    call: Call,
    action: Literal["pause", "resume", "cancel"],
    which: Annotated[
        str, Field(max_length=200, description='Its number, its place or subject, or "all"')
    ] = "",
) -> ToolResult:
    """Pauses, resumes or cancels watches and briefings."""
    words = language(call.language)
    ids = await service.watches.chosen_by(call.user, call.key)
    ids = ids or await service.watches.chosen_by(
        call.user, call.key, await _choose(service, call.user, which, words)
    )
    lines = []
    for watch_id in ids or []:
        rule = ""
        with suppress(NotFound):
            if action == "cancel":
                rule = (await service.cancel(call.user, watch_id)).text
            else:
                rule = (await service.set_paused(call.user, watch_id, action == "pause")).text
        lines.append(words.say(f"watch.done.{action}", id=watch_id, rule=rule).strip(" :"))
    lines = lines if len(lines) <= MOST_LISTED else [words.say("watch.done.many", count=len(lines))]
    return ToolResult(text="\n".join(lines), leads=lines)


async def _choose(service: WatchService, user: str, which: str, words: Language) -> list[str]:
    """Never guesses between several: a wrong watch cancelled is a warning that never comes."""
    said = [each for each in fold(which).split() if not words.means(each, "watch_fillers")]
    wanted = [each for each in said if each != "all" and not words.means(each, "every_one")]
    ids = await service.watches.ids_of(user)
    if not ids:
        raise AskUser(words.say("watch.none"))
    if said and not wanted and (said != ["both"] or len(ids) == 2):
        return ids
    if wanted and set(wanted) <= set(ids):
        return list(dict.fromkeys(wanted))
    watches = (page := await service.newest(user)).watches
    while page.next:
        watches += (page := await service.newest(user, int(page.next))).watches
    # A number that is no watch's id must not find the watch with that figure in it.
    matching = [] if "".join(wanted).isdigit() else _matching(watches, wanted, words)
    # "Stop briefing me on Saturday" is about one of its days, and is no reason to cancel the others.
    names_a_day = any(word.removesuffix("s") in map(fold, words.entry("time.weekdays")) for word in wanted)
    is_partial = names_a_day and any(len(each.rule.days or ()) > 1 for each in matching)
    means_all = said != wanted and ("both" not in said or len(matching) == 2)
    if matching and not is_partial and (len(matching) == 1 or means_all):
        return [each.id for each in matching]
    offered = [f"{each.id}. {each.text}" for each in reversed((matching or watches)[:MOST_LISTED])]
    raise AskUser("\n".join([words.say("watch.which" if matching else "watch.no_such"), *offered]))


def _matching(watches: list[Watch], wanted: list[str], words: Language) -> list[Watch]:
    """ "The frost alert" is a watch for official frost warnings if there is one, and else one for frost."""
    loosely = [each for each in wanted if not words.means(each, "alerts")]
    return [each for each in watches if _matches(each, wanted, words)] or [
        each for each in watches if each.rule.kind != "briefing" and _matches(each, loosely, words)
    ]


def _matches(watch: Watch, wanted: list[str], words: Language) -> bool:
    about = [watch.text, watch.place.asked, *map(str, watch.rule.model_dump(exclude_none=True).values())]
    if watch.rule.at:
        about.append(words.say("watch.morning" if watch.rule.at.zfill(5) < "12:00" else "watch.evening"))
    return all(re.search(rf"\b{re.escape(word.removesuffix('s'))}", fold(" ".join(about))) for word in wanted)


def _described(watch: Watch, words: Language) -> str:
    parts = [f"{watch.id}. {watch.text}"]
    if watch.status != "active":
        parts.append(words.say(f"watch.status.{watch.status}"))
    if watch.last_check:
        result = _result(watch).partition("\n")[0]
        parts.append(words.say("watch.last", time=_moment(watch.last_check, words), result=result))
    if watch.next_check:
        parts.append(words.say("watch.next", time=_moment(watch.next_check, words)))
    return " ".join(parts)


def _result(watch: Watch) -> str:
    """Without the place, which the rule before it has named."""
    return (watch.last_result or "").removeprefix(f"{watch.place.label}: ")


def _moment(moment: datetime, words: Language) -> str:
    return words.say(
        "time.moment", day=words.entry("time.weekdays")[moment.weekday()], time=f"{moment:%H:%M}"
    )
