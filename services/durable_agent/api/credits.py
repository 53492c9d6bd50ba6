"""Credits in words, for clients that show nothing but text."""

from durable_agent.wire import Source


def credit_lines(sources: list[Source]) -> list[str]:
    return list(dict.fromkeys(f"Source: {each.name}, {each.url}" for each in sources))
