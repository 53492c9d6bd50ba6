"""Sorts a model server's errors into those worth waiting out and those that someone must mend."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from weather_agent.models.protocol import ModelBusy, ModelError, PromptTooLong
from weather_common.model_choice import ModelChoice

_NO_CREDIT = re.compile(r"insufficient_quota|credit.balance|(spend|usage)_limit_exceeded")
_BAD_KEY = re.compile(r"(incorrect|invalid|valid) api key|api key not valid", re.IGNORECASE)
_TOO_LONG = re.compile(r"context.length|prompt (is )?too long|exceed_context_size|token limit", re.IGNORECASE)
_NO_TOOLS = re.compile(r"not support tools|enable-auto-tool-choice|requires --jinja")
_QUOTED_CHARACTERS = 300

UNREACHABLE = "The model server cannot be reached."
GARBLED = "The model server's reply could not be read."
CUT_OFF = "The model's reply was cut off by its token limit."
FILTERED = "The model's provider withheld the reply."


def sort_failure(choice: ModelChoice, status: int, body: str, headers: Mapping[str, str]) -> ModelError:
    """An error inside a 200 has no status of its own, but often gives one in its body."""
    if status < 400:
        stated = re.search(r"(?:status_)?code\W+([45]\d\d)\b", body)
        status = int(stated[1]) if stated else 502
    if status in (401, 403) or _BAD_KEY.search(body):
        # Not quoted: these replies repeat part of the key.
        variable = choice.provider.key_variable or "WEATHER_MODEL_KEY"
        return ModelError(f"The model server refused the key. Check {variable}.")
    if status == 402 or _NO_CREDIT.search(body):
        return ModelError("The model account is out of credit. Add some, or unset WEATHER_MODEL.")
    if status == 404 or "model_not_found" in body:
        return ModelError(
            f"The server has no model {choice.name}. Check WEATHER_MODEL and WEATHER_MODEL_URL."
        )
    if _NO_TOOLS.search(body):
        return ModelError("This model cannot call tools. Set WEATHER_MODEL_MODE=react.")
    if status in (400, 413) and _TOO_LONG.search(body):
        return PromptTooLong("The question and its results are too long for this model.")
    if status in (408, 409, 429) or status >= 500 or "tool_use_failed" in body:
        return ModelBusy(f"The model server answered {status}.", _stated_wait(headers, body))
    said = " ".join((body.replace(choice.key, "…") if choice.key else body).split())
    return ModelError(f"The model server answered {status}: {said[:_QUOTED_CHARACTERS]}")


def _stated_wait(headers: Mapping[str, str], body: str) -> float | None:
    if (milliseconds := headers.get("retry-after-ms", "")).isdecimal():
        return int(milliseconds) / 1000
    wait = headers.get("retry-after", "")
    if seconds := re.fullmatch(r"(\d+(?:\.\d+)?)", wait) or re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", body):
        return float(seconds[1])
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(wait).timestamp() - time.time())
    return None
