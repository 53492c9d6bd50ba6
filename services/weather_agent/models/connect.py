"""Builds the model that the settings choose."""

from weather_agent.models.language_model import LanguageModel
from weather_agent.models.react import ReactModel
from weather_agent.models.request import ModelApi
from weather_common.model_choice import ModelChoice


def connect(choice: ModelChoice, instructions: str, seconds: float) -> LanguageModel:
    kind = ReactModel if choice.mode == "react" else LanguageModel
    return kind(_api(choice), choice, instructions, seconds)


def _api(choice: ModelChoice) -> ModelApi:
    # Each library takes up to a second to import, so only the one in use is.
    match choice.api:
        case "messages":
            from weather_agent.models.apis.messages import Messages

            return Messages(choice)
        case "responses":
            from weather_agent.models.apis.responses import Responses

            return Responses(choice)
        case "chat_completions":
            from weather_agent.models.apis.chat_completions import ChatCompletions

            return ChatCompletions(choice)
