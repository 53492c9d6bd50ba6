"""The weather's own part of an answer: its places, periods, checks and verdict."""
