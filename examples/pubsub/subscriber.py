"""Prints the agent's answers, rejections and notices."""

import os

import uvicorn
from dapr.ext.fastapi import DaprApp

from durable_agent import sidecar_facing_app

app = sidecar_facing_app()  # a FastAPI app that checks its sidecar's token
dapr = DaprApp(app)


@dapr.subscribe("pubsub", "weather.answers")
def on_answer(event: dict) -> None:
    answer = event["data"]
    print(f"{answer['id']} {answer['status']}: {answer['text']}", flush=True)


@dapr.subscribe("pubsub", "weather.questions.rejected")
def on_rejection(event: dict) -> None:
    rejection = event["data"]
    print(f"{rejection['id']} rejected: {rejection['reason']}", flush=True)


@dapr.subscribe("pubsub", "weather.notices")
def on_notice(event: dict) -> None:
    notice = event["data"]
    print(f"Watch {notice['watch']} {notice['kind']}: {notice['text']}", flush=True)


uvicorn.run(app, host="127.0.0.1", port=int(os.environ["APP_PORT"]), log_level="warning")
