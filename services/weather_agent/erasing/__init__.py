"""Erasing conversations, when their owner asks and when they expire."""
