"""The agent loop. Nothing in it is about weather.

`workflow.py` takes turns until there is an answer. A turn, in `turn.py`, is `groundwork.py`, which runs the
tools that are due, and then `deciding.py`, which asks the model.
"""
