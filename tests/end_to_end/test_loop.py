"""The agent loop, with a scripted model."""

import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.model import calls, says
from tests.support.servers import Reply
from tests.support.stack import WEATHER
from tests.support.waiting import eventually

BEYOND_THE_READER = "Tell me something to cheer me up"


def first(then, call):
    """A script that makes a tool call, and replies once it has a result."""
    return lambda prompt: then(prompt) if prompt.tool_results else call


def test_a_common_question_takes_one_model_call(agent, model):
    model.follow(lambda prompt: says("Mild in Paris."))

    answer = agent.ask("What's the weather like in Paris?")

    (prompt,) = model.prompts
    assert "Paris, France, now:" in prompt.context
    assert prompt.body["messages"][0]["content"].endswith("Be brief.")
    assert prompt.headers["authorization"] == "Bearer sk-secret-key"
    assert answer["text"] == "Mild in Paris.\nThis is sample data, not real weather."
    assert answer["usage"] == {"model_calls": 1, "input_tokens": 100, "output_tokens": 10}


def test_a_model_is_given_the_place_and_the_day_that_were_asked_for(agent, model):
    model.follow(lambda prompt: says("Take a coat."))

    agent.ask("Will it rain in London on Saturday?")

    assert "London, United Kingdom, Saturday" in model.prompts[0].context


def test_the_tool_calls_of_one_turn_run_side_by_side(agent, model):
    agent.switch(troubles=[{"url": "forecast", "delay_seconds": 3}])
    wanted = calls(*(("get_weather", {"places": [name]}) for name in ("Lima", "Quito", "Cusco")))
    model.follow(first(lambda prompt: says("Done."), wanted))

    question = agent.submit(BEYOND_THE_READER)

    eventually(lambda: agent.sample_requests().get("api.open-meteo.com/v1/forecast") == 3)
    assert len(model.prompts) == 1
    assert agent.get(f"/v1/questions/{question}").json()["status"] == "running"
    answer = agent.answer_to(question)
    assert [place["name"] for place in answer["places"]] == ["Lima", "Quito", "Cusco"]
    assert [result.split(",")[0] for result in model.prompts[1].tool_results] == ["Lima", "Quito", "Cusco"]


def test_a_tools_error_goes_back_to_the_model(agent, model):
    mistakes = [("get_forecast", {"days": "several"}), ("get_forecast", "{not json"), ("get_tides", {})]
    replies = iter([calls(*mistakes), calls(("get_forecast", {"places": ["Graz"]})), says("Fine in Graz.")])
    model.follow(lambda prompt: next(replies))

    answer = agent.ask(BEYOND_THE_READER)

    bad_argument, bad_json, unknown = model.prompts[1].tool_results
    assert "days: Extra inputs are not permitted" in bad_argument
    assert "JSON object" in bad_json
    assert "no tool called get_tides" in unknown
    assert "get_forecast" in unknown
    assert (answer["status"], answer["places"][0]["name"]) == ("answered", "Graz")


def test_a_model_that_never_finishes_is_stopped_after_five_turns(agent, model):
    model.follow(lambda prompt: calls(("get_tides", {})))

    answer = agent.ask(BEYOND_THE_READER)

    assert len(model.prompts) == 5
    assert answer["text"] == "I could not finish within 5 turns, and still had to call get_tides."
    assert answer["error"]["code"] == "turn_limit"


def test_a_model_cannot_fill_in_for_a_source_or_a_place_that_is_missing(agent, model):
    model.follow(lambda prompt: says("It is 21 °C and sunny."))
    unknown = agent.ask("Weather in Qwzzlton")
    agent.switch(troubles=[{"status": 503}])

    unreachable = agent.ask("Weather in Naples, Italy")

    assert "21" not in unknown["text"] + unreachable["text"]
    assert (unknown["kind"], unreachable["status"]) == ("question", "failed")


def test_a_busy_model_is_waited_for(agent, model):
    asked_at = []

    def script(prompt):
        asked_at.append(time.monotonic())
        return says("Hello.") if len(asked_at) > 1 else Reply({}, 429, {"Retry-After": "2"})

    model.follow(script)

    assert agent.ask(BEYOND_THE_READER)["text"] == "Hello."
    assert asked_at[1] - asked_at[0] >= 2


def test_a_refused_key_fails_at_once_and_is_written_nowhere(agent, model):
    model.follow(lambda prompt: Reply({"error": {"message": "Incorrect API key: sk-secret-key"}}, 401))

    failed, understood = agent.ask(BEYOND_THE_READER), agent.ask("Weather in Paris")

    assert len(model.prompts) == 2
    assert (failed["status"], understood["status"]) == ("failed", "answered")
    assert understood["text"].startswith("Paris, France, now:")
    assert "The model was unavailable. The model server refused the key." in understood["text"]
    written = [path for path in agent.data_dir.path.rglob("*") if path.is_file()]
    assert [path for path in written if b"sk-secret-key" in path.read_bytes()] == []


def test_20_questions_at_once_are_answered_in_the_order_accepted(agent, model):
    gate = threading.Event()
    model.follow(lambda prompt: gate.wait(60) and says(f"Reply to {prompt.questions[-1]}"))
    with ThreadPoolExecutor(20) as threads:
        ids = list(
            threads.map(lambda n: agent.submit(f"Riddle {chr(97 + n)}", conversation="queue"), range(20))
        )
    accepted = agent.get("/v1/conversations/queue").json()["exchanges"]
    order = [exchange["question"] for exchange in accepted]
    assert [exchange["answer"]["status"] for exchange in accepted] == ["running"] + ["queued"] * 19

    gate.set()
    for question in ids:
        agent.answer_to(question)

    assert [prompt.questions for prompt in model.prompts] == [order[: count + 1] for count in range(20)]
    exchanges = agent.get("/v1/conversations/queue").json()["exchanges"]
    assert [exchange["answer"]["text"] for exchange in exchanges] == [f"Reply to {text}" for text in order]


def test_cancelling_stops_a_question_and_lets_its_conversation_go_on(agent, model):
    agent.switch(troubles=[{"url": "forecast", "delay_seconds": 1}])
    model.follow(lambda prompt: says("Here."))
    stuck, behind = (agent.submit(text, conversation="cancelled") for text in ("Weather in Lima", "Riddle"))
    eventually(agent.sample_requests)

    assert agent.post(f"/v1/questions/{stuck}/cancel").json()["status"] == "cancelled"

    assert agent.answer_to(behind)["text"] == "Here."
    time.sleep(2)
    assert [prompt.questions[-1] for prompt in model.prompts] == ["Riddle"]


def test_ctrl_c_cancels_the_commands_question(agent, model):
    gate = threading.Event()
    model.follow(lambda prompt: gate.wait(60) and says("Late."))
    command = [WEATHER, "ask", "--sample", "--id", "interrupted", "Riddle"]
    with subprocess.Popen(command, env=agent.environment, cwd=agent.folder) as asking:
        eventually(lambda: model.prompts)
        asking.send_signal(signal.SIGINT)

    assert agent.answer_to("interrupted")["status"] == "cancelled"
    gate.set()


@pytest.mark.parametrize(
    "reply",
    [
        says("x" * 3_000_000),
        calls(("get_weather", '{"a":' * 190 + "1" + "}" * 190), ("get_weather", '{"a": "\\ud83d"}')),
    ],
    ids=["too large to store", "deeply nested"],
)
def test_a_degenerate_reply_ends_its_question_and_blocks_nothing(agent, model, reply):
    model.follow(lambda prompt: says("Fine.") if prompt.questions[-1] == "Next" else reply)

    first, second = (agent.ask(text, conversation=str(id(reply))) for text in ("Riddle", "Next"))

    assert (first["status"], second["text"]) == ("failed", "Fine.")
    assert len(model.prompts) <= 6


def test_a_conversation_takes_100_waiting_questions_and_no_more(agent, model):
    gate = threading.Event()
    model.follow(lambda prompt: gate.wait(60) and says("Done."))

    def submit(_):
        return agent.post("/v1/questions?wait=false", json={"text": "Riddle", "conversation": "full"})

    with ThreadPoolExecutor(10) as threads:
        responses = list(threads.map(submit, range(105)))
    gate.set()

    assert sorted(response.status_code for response in responses) == [202] * 100 + [429] * 5
    assert all(agent.answer_to(each.json()["id"])["text"] == "Done." for each in responses if each.ok)
