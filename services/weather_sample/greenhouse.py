"""A tools app with a make-believe heater, for the demo and for trying approvals out."""

from durable_agent import Call, ToolResult, run_tools_app, tool

_calls: set[str] = set()


@tool(reads_only=False, needs_approval=True)
def turn_on_heater(call: Call, celsius: int = 5) -> str:
    """Heats the greenhouse to this temperature."""
    _calls.add(call.key)  # A call that is repeated after a crash has the same key, and so counts once.
    return f"The heater is on, and set to {celsius} °C."


@tool(reads_only=True)
def read_heater() -> ToolResult:
    """How often the greenhouse's heater has been turned on."""
    return ToolResult(text=f"Times turned on: {len(_calls)}.", data={"times": len(_calls)})


if __name__ == "__main__":
    run_tools_app(turn_on_heater, read_heater)
