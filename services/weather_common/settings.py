"""The `WEATHER_*` settings, read from the environment and `.env`."""

import os
import re
from collections.abc import Mapping
from ipaddress import ip_address
from os.path import expanduser, expandvars
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    DirectoryPath,
    Field,
    HttpUrl,
    RedisDsn,
    ValidationError,
    field_validator,
    model_validator,
)

from weather_common.env_file import for_the_system, from_the_system, with_env_file
from weather_common.errors import SetupError, explain
from weather_common.providers import Api, Mode

PROGRAM = "weather-agent"
# A second user:key inside a key, after a separator that is not the comma.
_ANOTHER_PAIR = re.compile(r"[;|&\s].*:")


def _split(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _absolute(text: str) -> Path:
    # Not Path's own `expanduser`, which raises for an unknown user.
    return Path(expandvars(expanduser(for_the_system(text)))).absolute()  # noqa: PTH111


def _is_header_safe(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError("only printable ASCII can go in an HTTP header")
    return text


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


HeaderText = Annotated[str, AfterValidator(_is_header_safe)]
SourceName = Literal["nws", "open-meteo", "met-norway", "wttr"]
AppId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+$")]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=lambda name: f"WEATHER_{name.upper()}")

    model: str | None = None
    model_url: HttpUrl | None = None
    model_key: HeaderText | None = Field(None, repr=False)
    model_api: Api | None = None
    model_mode: Mode | None = None
    model_seconds: float = Field(120, gt=0)
    instructions: str = ""
    max_turns: int = Field(5, ge=1, le=50)
    tool_apps: Annotated[list[AppId], BeforeValidator(_split), Field(min_length=1)] = ["weather-tools"]
    host: str = "127.0.0.1"
    port: int = Field(8750, ge=1, le=65535)
    api_keys: dict[HeaderText, str] = Field({}, repr=False)
    """Each key, and the user that it stands for."""
    data_dir: Annotated[Path, BeforeValidator(_absolute)] = Field(
        default_factory=lambda: user_data_path(PROGRAM)
    )
    broker_url: RedisDsn | None = Field(None, repr=False)
    components: Annotated[DirectoryPath, BeforeValidator(_absolute)] | None = None
    upstream_url: HttpUrl | None = None
    cache_seconds: float = Field(600, ge=0, allow_inf_nan=False)
    sources: Annotated[list[SourceName], BeforeValidator(_split), Field(min_length=1)] = list(
        get_args(SourceName)
    )
    open_meteo_url: HttpUrl | None = None
    open_meteo_key: HeaderText | None = Field(None, repr=False)
    nominatim_url: HttpUrl | None = None
    contact: HeaderText | None = None
    watch_seconds: float = Field(900, ge=0.1, le=86_400)
    question_seconds: float = Field(600, gt=0, allow_inf_nan=False)
    most_questions: int = Field(2_000, ge=1)
    most_model_calls: int = Field(600, ge=1, le=1_000)
    """The providers' libraries open at most 1,000 connections."""
    requests_a_minute: int = Field(600, ge=1)
    most_watches: int = Field(1_000, ge=0)
    is_for_the_occasion: bool = False
    """Set for a stack that a command starts for the occasion, and that ends with it."""
    sample: bool = False
    """Set by `weather up --sample` for the apps that it starts."""

    @field_validator("api_keys", mode="before")
    @classmethod
    def _pair_keys_with_users(cls, text: str) -> dict[str, str]:
        pairs = [[side.strip() for side in pair.split(":", 1)] for pair in _split(text)]
        if not pairs or any(len(pair) != 2 or not all(pair) for pair in pairs):
            raise ValueError("write it as user:key,user:key")
        if any(_ANOTHER_PAIR.search(key) for _, key in pairs):
            raise ValueError("put commas between the users, as in user:key,user:key")
        users = {key: user for user, key in pairs}
        if len(users) < len(pairs):
            raise ValueError("the same key stands twice")
        if not "".join(users).isascii():
            raise ValueError("a key must be ASCII")
        return users

    @model_validator(mode="after")
    def _is_not_open_to_the_network(self) -> Self:
        if not is_loopback(self.host) and not self.api_keys:
            raise ValueError("WEATHER_HOST: listening beyond loopback needs WEATHER_API_KEYS")
        return self

    @property
    def url(self) -> str:
        """Where a client on this machine reaches the API."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"


def parse_settings(environment: Mapping[str, str]) -> Settings:
    given = {name: text for name, value in environment.items() if (text := from_the_system(value).strip())}
    if "WEATHER_API_KEYS" in environment.keys() - given.keys():
        # This is what the shell makes of an unset variable, and the agent would then ask nobody for a key.
        raise SetupError("WEATHER_API_KEYS is set but empty: give it user:key, or unset it to use no keys")
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        raise SetupError(explain(error.errors())) from None


def load_settings() -> Settings:
    """Adds `.env` to this process's environment, which children inherit, and reads the result."""
    os.environ.update(with_env_file(os.environ))
    # requests, httpx and gRPC would all send loopback calls, and their tokens, through a proxy.
    bypass = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if bypass != "*":
        hosts = dict.fromkeys([*_split(bypass), "127.0.0.1", "localhost", "::1"])
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = ",".join(hosts)
    return parse_settings(os.environ)
