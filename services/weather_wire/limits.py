"""The limits on places, in a question and in a profile."""

PLACES = 20
NAMED_PLACES = 100
