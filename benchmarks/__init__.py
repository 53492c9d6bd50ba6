"""Measurements of the real stack. `make bench` runs them; nothing else should be running."""
