"""Sorts a model server's errors into those worth waiting out and those that someone must mend."""

import re

import openai

from weather_agent.models.protocol import ModelBusy, ModelError
from weather_common.settings import ModelChoice

_NO_CREDIT = re.compile(r"insufficient_quota|credit_balance|(spend|usage)_limit_exceeded")
_BAD_KEY = re.compile(r"(incorrect|invalid) api key|api key not valid", re.IGNORECASE)
_QUOTED_CHARACTERS = 300


def translate(error: openai.APIError, choice: ModelChoice) -> ModelError:
    if not isinstance(error, openai.APIStatusError):
        return ModelBusy("The model server cannot be reached.")
    status, body = error.status_code, error.response.text
    if status in (401, 403) or _BAD_KEY.search(body):
        # Not quoted: these replies repeat part of the key.
        return ModelError("The model server refused the key. Check it, or set WEATHER_MODEL_KEY.")
    if status == 402 or _NO_CREDIT.search(body):
        return ModelError("The model account is out of credit. Add some, or unset WEATHER_MODEL.")
    if status == 404:
        return ModelError(
            f"The server has no model {choice.name}. Check WEATHER_MODEL and WEATHER_MODEL_URL."
        )
    if status in (408, 409, 429) or status >= 500 or "tool_use_failed" in body:
        wait = error.response.headers.get("retry-after", "")
        return ModelBusy(f"The model server answered {status}.", int(wait) if wait.isdecimal() else None)
    said = " ".join((body.replace(choice.key, "…") if choice.key else body).split())
    return ModelError(f"The model server answered {status}: {said[:_QUOTED_CHARACTERS]}")
