"""What the user gets of a model's replies, through the whole loop."""

import asyncio

import pytest

from durable_agent import ToolCall, ToolResult, tool
from durable_agent.loop.progress import ProgressReporter
from durable_agent.models.prompt import question_message
from durable_agent.models.request import result_text
from durable_agent.store.records import Decision
from durable_agent.streams.live import LiveQuestions
from durable_agent.tools.toolbox import Toolbox
from harness.chat import FINISHER
from tests.support.agent import MemoryAgent
from tests.support.replies import run_of, transcript_of
from weather_agent.guardrail.replies import WeatherGuardrail
from weather_agent.planner import WeatherPlanner
from weather_wire.profiles import Profile

RAIN = "Will it rain in Madrid tomorrow?"
SAMPLE = "This is sample data, not real weather."
CRANE = {
    "stops": ["Leeds"],
    "when": "tomorrow",
    "conditions": [{"measure": "gusts", "above": 14, "unit": "m/s"}],
}


class ScriptedModel:
    name = "scripted"

    def __init__(self, script):
        self._script = iter(script)

    async def decide(self, *_):
        step = next(self._script)
        if isinstance(step, str):
            return Decision(text=step, model=self.name)
        return Decision(calls=[ToolCall(name=step[0], arguments=step[1])], model=self.name)


@tool(reads_only=True)
def help_desk(request: str) -> str:
    """Does what is asked."""
    return "Ticket 7."


@tool(reads_only=False)
def save_home(home: str) -> ToolResult:
    """Saves it."""
    return ToolResult(text=f"Saved. Your home is {home}.", leads=[f"Saved. Your home is {home}."])


@pytest.fixture
def ask(reader, tools, gazetteer):
    def answer(question, *script):
        definition = {
            "model": ScriptedModel(script),
            "guardrail": WeatherGuardrail(gazetteer).objection,
            "tools": [help_desk, save_home],
        }
        agent = MemoryAgent(reader, tools.toolbox, definition=definition)
        return asyncio.run(agent.answer(question, asked_at="2027-01-08T09:00:00Z"))

    return answer


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (
            "Cancel the ticket about the low toner warning",
            "I cancelled the low toner warning. No warnings are active.",
        ),
        ("We stock 24 inch monitors", "Noted: 24 inch monitors, with 27 inch ones due on Monday at 20% off."),
        ("Open a ticket: my laptop is freezing", "I've opened a ticket: your laptop is freezing today."),
    ],
)
@pytest.mark.parametrize("calls", [[], [("help_desk", {"request": "it"})]])
def test_a_help_desk_gets_its_own_answer_and_no_weather(ask, question, reply, calls):
    if not calls:
        reply = f"Shall I do that? {question}."
    answer = ask(question, *calls, reply)

    assert (answer.text, answer.places, answer.sources, answer.verdict) == (reply, [], [], None)
    assert answer.kind != "weather"


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("[[A gale is 34 to 40 knots.]]", "General knowledge: A gale is 34 to 40 knots."),
        ("A gale is 34 to 40 knots.", "General knowledge: A gale is 34 to 40 knots."),
        ("[[A gale is 34 knots.]] Ask me more.", "(General knowledge: A gale is 34 knots.) Ask me more."),
        (
            "[[A gale is 34 knots.]] [[That is a lot.]]",
            "General knowledge: A gale is 34 knots. That is a lot.",
        ),
        ("[[A gale is 34 knots.", "General knowledge: A gale is 34 knots."),
        ("Ask me more.]]", "Ask me more."),
        ("Use `[[ -f x ]]`.", "Use `[[ -f x ]]`."),
        (
            "[[Ein Sturm ist ein Wind mit 41 Knoten.]]",
            "Allgemeinwissen: Ein Sturm ist ein Wind mit 41 Knoten.",
        ),
        ("[[強風とは15 m/s以上の風です。]]", "一般知識: 強風とは15 m/s以上の風です。"),
    ],
)
def test_general_knowledge_is_shown_labelled(ask, reply, shown):
    assert ask("Define that word", reply).text == shown


def test_no_mark_and_no_false_sentence_is_streamed(tools, gazetteer):
    transcript = transcript_of(
        tools, RAIN, [run_of(tools, "query_weather", {"stops": ["Madrid"], "when": "tomorrow"})]
    )
    reply = "Expect 12 mm. [[That is a lot. Roads flood at 30 mm.]] Take care. [[Tomorrow stays dry. ]] Bye. "

    async def stream():
        live = LiveQuestions()["q"]
        live.is_followed_elsewhere = True
        progress = ProgressReporter(live, WeatherGuardrail(gazetteer).objection, FINISHER, turn=0)
        return [progress.hear(transcript, letter) or live.progress.text for letter in reply]

    shown = asyncio.run(stream())

    assert "(General knowledge: That is a lot. Roads flood at 30 mm.) Take care." in shown[-1]
    assert not any(part in each for each in shown for part in ("[", "]", "dry"))


def test_after_a_failed_correction_the_sound_sentences_are_shown_and_then_the_tools_own(ask):
    reply = "Madrid, Spain gets 12 mm of rain tomorrow. Gusts reach 95 km/h. Tie everything down."

    kept, left_out, *rest = ask(RAIN, reply, reply).text.splitlines()

    assert kept == "Madrid, Spain gets 12 mm of rain tomorrow."
    assert left_out == "Part of the reply was left out, because the results did not bear it out."
    assert rest == ask(RAIN, "Gusts reach 95 km/h.", "Gusts reach 95 km/h.").text.splitlines()
    assert "°C" in rest[0]


def test_the_tools_sentences_say_which_test_they_answer(ask):
    false = "Yes, gusts peak at 3 m/s."
    answer = ask("Is the tower crane good to go, foreman asks?", ("query_weather", CRANE), false, false)

    assert answer.text.startswith("Tested: gusts above 14 m/s at some time: no. Leeds")
    assert answer.verdict is None


def test_a_fetch_ahead_never_stands_in_for_a_model_that_went_elsewhere(ask):
    false = "It is 45 °C in Cairo today."

    assert ask(RAIN, ("help_desk", {"request": "it"}), false, false).text == "Ticket 7."


@pytest.mark.parametrize(
    ("script", "places"),
    [
        ([("query_weather", {"stops": ["Oslo"], "when": "tomorrow"}), "Oslo reaches -6 °C."], ["Oslo"]),
        (["[[Rain forms when air cools.]]"], []),
    ],
)
def test_a_fetch_ahead_that_was_passed_over_leaves_no_trace(ask, script, places):
    answer = ask(RAIN, *script)

    assert ([each.name for each in answer.places], answer.verdict) == (places, None)
    assert "Madrid" not in answer.model_dump_json()


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("Portland reaches 51 °F.", "Portland (Oregon) reaches 51 °F."),
        ("Portland, Oregon reaches 51 °F.", "Portland, Oregon reaches 51 °F."),
        ("Portland (51 °F) is mild.", "Portland, Oregon (51 °F) is mild."),
        ("It reaches 51 °F.", "It reaches 51 °F.\n(Portland, Oregon)"),
    ],
)
def test_the_user_sees_which_namesake_was_used(ask, reply, shown):
    assert ask("Weather in Portland tomorrow", reply).text == shown


@pytest.mark.parametrize(
    ("reply", "added"),
    [
        ("It is clear and dry.", ["Wind warning", SAMPLE]),
        ("It is clear and dry. This is only sample data.", ["Wind warning"]),
        ("Es ist trocken, und es gilt eine Windwarnung.", ["Dies sind Beispieldaten"]),
        ("Es ist klar und trocken.", ["Wind warning", "Dies sind Beispieldaten"]),
        ("晴れです。強風注意報が出ています。これはサンプルデータです。", []),
    ],
)
def test_warnings_and_notes_come_once_and_in_the_users_language(tools, reply, added):
    tools.switch(alerts=[{"event": "Wind warning"}])
    run = run_of(tools, "get_alerts", {"places": ["Denver"]})
    run.result.notes.append(SAMPLE)
    transcript = transcript_of(tools, "Denver?", chosen=[run])

    lines = [*FINISHER.leads(transcript, reply), *FINISHER.notes(transcript, reply)]

    assert len(lines) == len(added)
    assert all(part in line for part, line in zip(added, lines, strict=True))


@pytest.mark.parametrize(
    ("reply", "is_original_shown"),
    [
        ("Das ist eingerichtet: Ich melde mich bei Böen über 62 km/h in München.", False),
        ("Das ist eingerichtet: Ich melde mich bei Böen über 26 km/h in München.", True),
        ("Das ist eingerichtet: Ich melde mich bei Böen über 62 km/h in Bonn.", True),
        ("In München sind es bis zu 62 km/h, und es ist kalt.", True),
        ("I'll warn you of gusts over 62 km/h in München.", True),
    ],
)
def test_only_a_faithful_translation_stands_in_for_a_confirmation(tools, reply, is_original_shown):
    confirmation = "Watch 1 is set. Munich, Germany: gusts above 62 km/h, looking 48 hours ahead."
    run = run_of(tools, "save_home", {"places": ["München"]}, text=confirmation)
    run.result.leads = [confirmation]
    transcript = transcript_of(tools, "Sag mir Bescheid", chosen=[run])
    transcript.tools = Toolbox([save_home], {}).catalogue.tools

    assert result_text(run) == f"[shown] {confirmation}"
    assert FINISHER.leads(transcript, reply) == [confirmation] * is_original_shown


def test_the_tools_sentences_are_introduced_in_the_users_language(ask):
    false = "Morgen bleibt es in Madrid trocken, und es ist sonnig."
    answer = ask("Wie wird das Wetter morgen?", ("query_weather", {"stops": ["Madrid"]}), false, false)

    assert answer.text.startswith("Meine eigene Antwort ließ sich nicht bestätigen.")
    assert answer.text.splitlines()[1].startswith("Madrid, Spain")


def test_a_place_that_is_named_in_the_users_language_is_not_named_again(ask):
    reply = "Domani a Milano non è prevista nebbia."
    query = {"stops": ["Milan"], "when": "tomorrow"}

    assert ask("Ci sarà nebbia domani?", ("query_weather", query), reply).text == reply


def test_the_model_is_told_the_users_home_and_units_and_what_was_tested(tools, reader):
    transcript = transcript_of(tools, "Wie ist das Wetter?", [run_of(tools, "query_weather", CRANE)])
    transcript.plan = WeatherPlanner(reader)(transcript.asked, [], Profile(home="York", units={"wind": "kn"}))

    told = question_message(transcript)

    assert '{"units": {"wind": "kn"}, "home": "York"}' in told
    assert "to the test: gusts above 14 m/s" in told
    assert "translate it" in told


@pytest.mark.parametrize(
    ("question", "is_fetched_ahead"),
    [
        ("Will it rain in Leeds on Sunday?", True),
        ("How much rain fell there last week?", True),
        ("Is the pressure rising or falling?", False),
        ("Or is Zermatt better?", False),
        ("Can I swim in the sea at Malaga?", False),
    ],
)
def test_only_a_question_that_is_complete_in_itself_is_fetched_ahead(
    reader, tools, question, is_fetched_ahead
):
    agent = MemoryAgent(reader, tools.toolbox, definition={"model": ScriptedModel(["Yes.", "Yes."])})

    async def converse():
        first = await agent.answer(RAIN, asked_at="2027-01-08T09:00:00Z")
        return await agent.answer(question, asked_at="2027-01-08T09:01:00Z", conversation=first.conversation)

    assert any(step.kind == "tool" for step in asyncio.run(converse()).steps) is is_fetched_ahead


@pytest.mark.parametrize(
    ("reply", "added"),
    [
        ("I've saved Leeds as your home.", ""),
        ("Done. Ask me anything.", "\nAsk me anything."),
        ("Das ist gespeichert, und ich merke es mir.", "\nDas ist gespeichert, und ich merke es mir."),
    ],
)
def test_a_confirmation_is_shown_once_in_any_language(ask, reply, added):
    answer = ask("I live in Leeds", ("save_home", {"home": "Leeds"}), reply)

    assert answer.text == f"Saved. Your home is Leeds.{added}"


@pytest.mark.parametrize(
    ("question", "language"), [("Ci sarà nebbia la mattina?", "en"), ("Vivo en Sevilla, acuérdate", "es")]
)
def test_tools_speak_spanish_only_to_spanish(reader, tools, question, language):
    asked = transcript_of(tools, question).asked

    assert WeatherPlanner(reader)(asked, [], Profile()).language == language


def test_a_replacement_says_that_a_claimed_watch_was_not_set(ask):
    false = "I've set up a freeze alert for Madrid and will message you when one is coming."

    assert ask(RAIN, false, false).text.startswith("No watch or alert has been set.")


def test_a_yes_or_no_names_its_test_if_the_question_has_two_sides(tools):
    query = {"stops": ["Amsterdam"], "when": "tonight", "conditions": [{"check": "ice"}], "ask": "whether"}
    run = run_of(tools, "query_weather", query)
    transcript = transcript_of(tools, "Is it safe to drive in Amsterdam tonight or will it be icy?", [run])

    assert FINISHER.replacement(transcript).startswith("Tested: ")
