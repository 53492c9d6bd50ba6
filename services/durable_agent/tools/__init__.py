"""Defining tools, serving them from a tools app, and calling them from the agent."""
