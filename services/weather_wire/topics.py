"""The names under which questions, answers and notices travel by pub/sub."""

PUBSUB = "pubsub"
QUESTIONS = "weather.questions"
ANSWERS = "weather.answers"
NOTICES = "weather.notices"
REJECTED = "weather.questions.rejected"
