"""The names under which questions, answers and notices travel by pub/sub."""

from weather_wire.interface import WEATHER

QUESTIONS = WEATHER.topic("questions")
ANSWERS = WEATHER.topic("answers")
APPROVALS = WEATHER.topic("approvals")
NOTICES = WEATHER.topic("notices")
REJECTED = WEATHER.topic("questions.rejected")
