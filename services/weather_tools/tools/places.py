"""Which place a name means."""

from durable_agent import tool
from weather_tools.arguments import Places
from weather_tools.inquiry import Inquiry
from weather_tools.world import World
from weather_wire.tools import Call, ToolResult


@tool(reads_only=True)
def find_places(world: World, call: Call, places: Places = ()) -> ToolResult:
    """Which places some names mean, and the time there. The other tools do not need this first."""
    inquiry = Inquiry(world, call, places)
    if inquiry.problems:
        raise inquiry.worst_problem()
    voices = {place: inquiry.voice(place) for place in inquiry.places}
    return ToolResult(
        text="\n".join(
            voice.labelled(place.label, f"{voice.moment(voice.now.timestamp())}.")
            for place, voice in voices.items()
        ),
        data={"places": [place.model_dump() for place in inquiry.places]},
    )
