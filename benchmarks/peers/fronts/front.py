"""What the peers share: an HTTP front like ours, and the tools app's contract.

The programs in this folder run in the peers' own environments, and import nothing of ours.
"""

import gc
import json
import os
import time
import urllib.request
import uuid
from datetime import UTC, datetime

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

INSTRUCTIONS = "You are a weather assistant. Take every figure from a tool. Reply in a few plain sentences."
MODEL, MODEL_URL = os.environ["WEATHER_MODEL"], os.environ["WEATHER_MODEL_URL"]
TOOLS_URL, TOOLS_HEADERS = os.environ["TOOLS_URL"], {"dapr-api-token": os.environ["TOOLS_TOKEN"]}


class Question(BaseModel):
    text: str


def catalogue():
    """The tools that our model is offered too. Waits for the tools app."""
    request = urllib.request.Request(f"{TOOLS_URL}/tools", headers=TOOLS_HEADERS)
    while True:
        try:
            with urllib.request.urlopen(request, timeout=10) as response:
                return [each for each in json.load(response)["tools"] if each["is_for_models"]]
        except OSError:
            time.sleep(0.1)


def tool_request(arguments):
    call = {"user": "local", "key": uuid.uuid4().hex, "asked_at": datetime.now(UTC).isoformat()}
    return {"arguments": arguments, "call": call}


def result_text(result):
    """Only the sentences, as our model gets, and not the typed figures."""
    return f"Error: {result['text']}" if result["error"] else result["text"]


async def serve(answer):
    app = FastAPI()

    @app.post("/v1/questions")
    async def ask(question: Question) -> dict[str, str]:
        return {"text": await answer(question.text)}

    port = int(os.environ["APP_PORT"])
    config = uvicorn.Config(app, "127.0.0.1", port, log_level="warning", timeout_keep_alive=120)
    gc.freeze()
    await uvicorn.Server(config).serve()
