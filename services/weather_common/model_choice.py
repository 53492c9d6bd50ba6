"""From the `WEATHER_MODEL` settings to one model on one server."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from weather_common.errors import SetupError
from weather_common.providers import ANY_COMPATIBLE_SERVER, PROVIDERS, Api, Mode, Provider
from weather_common.settings import Settings


@dataclass(frozen=True)
class ModelChoice:
    name: str
    url: str
    key: str | None = field(default=None, repr=False)
    provider: Provider = ANY_COMPATIBLE_SERVER
    api: Api = "chat_completions"
    mode: Mode = "tools"


def choose_model(settings: Settings, environment: Mapping[str, str] = os.environ) -> ModelChoice | None:
    if not settings.model:
        return None
    prefix, _, name = (part.strip() for part in settings.model.partition(":"))
    if not (provider := PROVIDERS.get(prefix.lower()) if name else None):
        if not settings.model_url:
            raise SetupError(
                f"WEATHER_MODEL: write provider:name, with one of {', '.join(PROVIDERS)}, "
                "or set WEATHER_MODEL_URL to your server"
            )
        provider, name = ANY_COMPATIBLE_SERVER, settings.model
    needs_responses = provider.responses_for and re.match(provider.responses_for, name)
    return ModelChoice(
        name=name,
        url=str(settings.model_url or _usual_url(provider, environment)),
        key=settings.model_key or _usual_key(provider, environment, is_needed=not settings.model_url),
        provider=provider,
        api=settings.model_api or ("responses" if needs_responses else provider.api),
        mode=settings.model_mode or provider.mode,
    )


def _usual_url(provider: Provider, environment: Mapping[str, str]) -> str:
    try:
        return provider.url.format_map(
            {name: value.rstrip("/") for name, value in environment.items() if value}
        )
    except KeyError as missing:
        raise SetupError(
            f"WEATHER_MODEL: this provider needs {missing.args[0]}, or WEATHER_MODEL_URL"
        ) from None


def _usual_key(provider: Provider, environment: Mapping[str, str], is_needed: bool) -> str | None:
    if not provider.key_variable:
        return None
    key = environment.get(provider.key_variable, "").strip()
    if not key and is_needed:
        raise SetupError(f"WEATHER_MODEL: this provider needs a key in {provider.key_variable}")
    if not (key.isascii() and key.isprintable()):
        raise SetupError(f"{provider.key_variable}: only printable ASCII can go in an HTTP header")
    return key or None
