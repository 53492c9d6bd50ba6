"""What a running stack says about itself."""

from pydantic import ConfigDict, Field

from durable_agent import local, wire


class Health(wire.Health):
    sample: bool
    model: str | None = None
    """The model in use, as `WEATHER_MODEL` names it. None if the built-in reader answers."""


class StackStatus(local.StackStatus):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    url: str
    ephemeral: bool = Field(False, alias="is_for_the_occasion")
    """Whether one command started the stack for its own use, so that it ends with that command."""
    sample_url: str | None = None
    """Where the sample weather and its switches are, on a sample stack."""
    env_file: str | None = None
    """The `.env` that its apps read at each start, whether or not there is one yet."""
