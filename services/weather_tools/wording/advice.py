"""What to do about the weather. Each piece of advice names the days that call for it."""

from collections.abc import Mapping

from weather_tools.weather.checks import CHECKS, CheckName
from weather_tools.weather.readings import Outlook
from weather_tools.wording.voice import Voice
from weather_wire.questions import Period

# The more pressing first.
_ADVISED_ON: tuple[CheckName, ...] = (
    "storm",
    "snow",
    "freezing",
    "hot",
    "windy",
    "fog",
    "umbrella",
    "coat",
    "sunscreen",
)


def advise(voice: Voice, outlooks: Mapping[Period, Outlook], has_warnings: bool) -> str:
    lines = [voice.say("advice.warnings")] if has_warnings else []
    for name in (*_ADVISED_ON, "nice"):
        if days := [period for period, outlook in outlooks.items() if CHECKS[name].on(outlook)]:
            names = list(dict.fromkeys(voice.weekday(period.start.date(), len(outlooks)) for period in days))
            when = (
                ""
                if len(days) == len(outlooks)
                else voice.say("advice.on", days=voice.language.listed(names))
            )
            lines += [] if name == "nice" and has_warnings else [voice.say(f"advice.{name}", when=when)]
    is_known = all(outlook.is_complete and not outlook.is_empty for outlook in outlooks.values())
    return " ".join(lines) or voice.say("advice.nothing" if is_known else "cannot_tell")
