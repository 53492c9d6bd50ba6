"""The limits on what a question, a profile and a watch may hold."""

PLACES = 20
NAMED_PLACES = 100
