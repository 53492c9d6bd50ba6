"""Watches and briefings. Start reading at `workflows.py`."""
