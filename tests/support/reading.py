"""What the reader makes of messages, with no tool run."""

from tests.support.model_calls import ASKED
from weather_agent.answers.results import WeatherExchange
from weather_wire.profiles import Profile
from weather_wire.query import Query

PROFILE = Profile(home="Lyon", places={"the yard": "Cork", "my sites": ["Leeds", "Hull"]})


def plan_of(reader, *messages, profile=PROFILE):
    """The plan for the last message. Each one before it got the reply that there is with no model."""
    history = []
    for text in messages:
        plan = reader.read(ASKED.model_copy(update={"text": text}), history, profile)
        fields = {"reply": plan.reply, "asks_user": plan.asks_user, "reading": plan.reading}
        history.append(WeatherExchange(question_id="q", question=text, asked_at=ASKED.asked_at, **fields))
    return plan


def query_of(reader, *messages):
    plan = plan_of(reader, *messages)
    assert [call.name for call in plan.calls] == ["query_weather"], plan.reply
    return Query.model_validate(plan.calls[0].arguments)
