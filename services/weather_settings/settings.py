"""The `WEATHER_*` settings: the engine's, and those of the weather sources, watches and the local stack."""

from pathlib import Path
from typing import Annotated, Literal, get_args

from platformdirs import user_data_path
from pydantic import AfterValidator, DirectoryPath, Field, HttpUrl, RedisDsn
from pydantic_settings import SettingsConfigDict

import durable_agent
from durable_agent.extensions import AbsolutePath, CommaSeparated, HeaderText

PROGRAM = "weather-agent"

SourceName = Literal["nws", "open-meteo", "met-norway", "wttr"]


def _is_a_server(url: HttpUrl) -> HttpUrl:
    if url.path != "/" or url.query or url.fragment:
        raise ValueError("give only the server, such as https://ntfy.example.org, with no topic or path")
    return url


class Settings(durable_agent.Settings):
    model_config = SettingsConfigDict(env_prefix="WEATHER_")

    data_dir: Annotated[Path, AbsolutePath] = Field(default_factory=lambda: user_data_path(PROGRAM))
    broker_url: RedisDsn | None = Field(None, repr=False)
    components: Annotated[DirectoryPath, AbsolutePath] | None = None
    upstream_url: HttpUrl | None = None
    cache_seconds: float = Field(600, ge=0, allow_inf_nan=False)
    sources: Annotated[list[SourceName], CommaSeparated, Field(min_length=1)] = list(get_args(SourceName))
    open_meteo_url: HttpUrl | None = None
    open_meteo_key: HeaderText | None = Field(None, repr=False)
    nominatim_url: HttpUrl | None = None
    contact: HeaderText | None = None
    ntfy_url: Annotated[HttpUrl, AfterValidator(_is_a_server)] = Field(HttpUrl("https://ntfy.sh"), repr=False)
    watch_seconds: float = Field(900, ge=0.1, le=86_400)
    most_watches: int = Field(1_000, ge=0)
    ephemeral: bool = False
    """Set for a stack that a command starts for its own use, and that ends with it."""
    sample: bool = False
    """Set by `weather up --sample` for the apps that it starts."""
