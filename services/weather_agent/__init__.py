"""Weather on the durable_agent engine. Start reading at `agent.py`."""
