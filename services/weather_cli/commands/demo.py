"""`weather demo`: the main job on the real stack, with sample weather and nothing kept."""

import json
import os
import signal
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import requests
from redis import Redis

from durable_agent.extensions import SetupError
from durable_agent.local import Ports, Stack, remark
from durable_agent.wire import Question
from weather_cli.client import Client
from weather_cli.errors import Unreachable
from weather_cli.stack.finding import DataDir
from weather_cli.stack.plan import weather_stack
from weather_cli.terminal import show
from weather_wire import topics
from weather_wire.questions import Answer
from weather_wire.stack import StackStatus

Found = TypeVar("Found")

QUESTIONS = (
    "What's the weather like in Paris?",
    "Give me the forecast for Lyon for 5 days",
    "Compare the weather between Paris, Lyon, and Marseille",
    "whats the weather in ny right now",
    "And tomorrow?",
)
GIVE_UP_SECONDS = 60


def demo() -> None:
    # None of the user's settings: the demo must cost nothing, and be the same for everyone.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WEATHER_")}
    environment["WEATHER_PORT"] = str(Ports().take())
    environment |= {"WEATHER_WATCH_SECONDS": "1", "WEATHER_CACHE_SECONDS": "0"}
    remark("Starting Dapr, Redis and both apps, on sample weather.")
    with (
        TemporaryDirectory() as folder,
        weather_stack(DataDir(Path(folder)), environment, sample=True) as stack,
    ):
        client = Client(stack.status.url)
        show("\n== A conversation ==")
        for text in QUESTIONS:
            show(f"\n> {text}")
            _show_answer(client.ask(Question(text=text, conversation="demo")))
        _ask_about_a_weekday(client)
        if stack.status.broker:
            _ask_by_pubsub(stack.status.broker, "Will it rain in Oslo tomorrow?")
        _ask_through_a_crash(stack, client, "Do I need a coat in Tokyo tonight?")
        _watch_through_a_crash(stack, client, "Tell me if it will freeze in Bordeaux in the next two days")
    show("\nFor live weather: make run")


def _ask_about_a_weekday(client: Client) -> None:
    day = datetime.now(ZoneInfo("Europe/London")).date() + timedelta(days=3)
    text = f"Will it rain in London on {day:%A}?"
    show(f"\n> {text}")
    answer = client.ask(Question(text=text))
    _show_answer(answer)
    countries = [place.country_code for place in answer.places]
    if (countries, [period.start.date() for period in answer.periods]) != (["GB"], [day]):
        raise SetupError(f"The demo failed: that answer is not for London, England, on {day}.")


def _ask_by_pubsub(broker: str, text: str) -> None:
    show(f"\n== By pub/sub: {topics.QUESTIONS} in, {topics.ANSWERS} out ==\n\n> {text}")
    event = {"specversion": "1.0", "type": "question", "source": "demo", "id": uuid.uuid4().hex, "data": text}
    with Redis.from_url(broker) as redis:
        # The same entry that a Dapr sidecar writes when its app publishes.
        redis.xadd(topics.QUESTIONS, {"data": json.dumps(event)})
        entries: Any = _eventually(lambda: redis.xrange(topics.ANSWERS))
    _show_answer(Answer.model_validate(json.loads(entries[0][1][b"data"])["data"]))


def _ask_through_a_crash(stack: Stack[StackStatus], client: Client, text: str) -> None:
    show(f"\n== Through a crash ==\n\n> {text}")
    _sample(stack, "PUT", "switches", {"troubles": [{"delay_seconds": 1.5}]})
    question_id = client.ask(Question(text=text), wait=False).id
    _eventually(lambda: _sample(stack, "GET", "requests"))
    pid = stack.status.processes["agent"]
    show(f"The question is {client.answer(question_id).status}, and waiting for a slow source. kill -9 {pid}")
    os.kill(pid, signal.SIGKILL)
    killed_at = time.monotonic()
    answer = _eventually(lambda: each if (each := client.answer(question_id)).is_final else None)
    show(f"Nobody asked again, and {time.monotonic() - killed_at:.1f} s after the kill the answer is there:")
    _show_answer(answer)


def _watch_through_a_crash(stack: Stack[StackStatus], client: Client, text: str) -> None:
    show(f"\n== A watch, checked every second here ==\n\n> {text}")
    _sample(stack, "PUT", "switches", {"weather": {"temperature_c": 8}})
    show(client.ask(Question(text=text)).text)
    pid = stack.status.processes["agent"]
    show(f"\nkill -9 {pid}, and the sample weather turns to -3 °C.")
    os.kill(pid, signal.SIGKILL)
    _sample(stack, "PUT", "switches", {"weather": {"temperature_c": -3}})
    show(f"\nNotice: {_eventually(lambda: client.notices().notices)[0].text}")
    checks = set[object]()

    def has_checked_thrice_more() -> bool:
        checks.add(client.watches().watches[0].last_check)
        return len(checks) > 3

    _eventually(has_checked_thrice_more)
    if (count := len(client.notices().notices)) != 1:
        raise SetupError(f"The demo failed: {count} notices came.")
    show("\nThree checks later it is still freezing, and that is still the only notice.")


def _sample(stack: Stack[StackStatus], method: str, path: str, body: object = None) -> Any:
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, f"{stack.status.sample_url}/{path}", json=body).json()


def _eventually(look: Callable[[], Found | None]) -> Found:
    deadline = time.monotonic() + GIVE_UP_SECONDS
    while time.monotonic() < deadline:
        with suppress(Unreachable):
            if found := look():
                return found
        time.sleep(0.05)
    raise SetupError(f"The demo failed: nothing came within {GIVE_UP_SECONDS} s.")


def _show_answer(answer: Answer) -> None:
    show(answer.text)
    if (answer.status, answer.kind) != ("answered", "weather"):
        raise SetupError("The demo failed: that is no weather answer.")
