"""Checks what a model claims about a place and a time against the results. Start at `replies.py`."""
