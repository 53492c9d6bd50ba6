"""The agent loop. `workflow.py` takes turns until there is an answer, and `turn.py` is one turn."""
