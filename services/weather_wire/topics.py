"""The names under which questions and answers travel by pub/sub."""

PUBSUB = "pubsub"
QUESTIONS = "weather.questions"
ANSWERS = "weather.answers"
REJECTED = "weather.questions.rejected"
