"""Real providers' replies, through the real client libraries."""

import csv
import json
import re

import pytest

from tests.support.model_calls import decide, sent, with_results
from tests.support.servers import Reply
from tests.support.shared import shared_file
from weather_agent.models.protocol import ModelBusy, ModelError, PromptTooLong
from weather_common.providers import PROVIDERS


def index():
    with shared_file("model-recordings/INDEX.tsv").open() as lines:
        return {row["file"]: int(row["http status"]) for row in csv.DictReader(lines, delimiter="\t")}


def recorded(name):
    body = shared_file(f"model-recordings/{name}").read_bytes()
    if name.endswith(".jsonl"):
        body = b"".join(b"data: %s\n\n" % line for line in [*body.splitlines(), b"[DONE]"])
    return Reply(body, index()[name], {} if name.endswith(".json") else {"Content-Type": "text/event-stream"})


def choice_for(name):
    api = "messages" if "anthropic/native" in name else "responses" if "responses" in name else "chat_completions"
    return {"provider": PROVIDERS[name.partition("/")[0]], "api": api}


def replay(name):
    return decide(recorded(name), **choice_for(name))
