"""Erasing conversations, when their owner asks and when the profile says that they have expired."""
