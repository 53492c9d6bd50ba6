"""Parses a message by rule. It answers when there is no model, and fetches ahead when there is one.

    tokens -> scanner -> rules -> clauses -> framing -> follow_ups -> calls
    words     typed      larger   one list   what was   with what     queries, watches
              spans      spans    a request  said       came before   and preferences

Every word must find a use on the way, or the message is declined. The words and the rules are in data/.
"""

from weather_agent.reader.adapter import WeatherReader

__all__ = ["WeatherReader"]
