"""The agent loop. Nothing in it is about weather."""
