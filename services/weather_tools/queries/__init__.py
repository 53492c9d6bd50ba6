"""Answers a query: fetches each stop's weather, has the evaluator test it, and words the result."""
