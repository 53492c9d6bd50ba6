"""The agent app. Start reading at `loop/workflow.py`."""
