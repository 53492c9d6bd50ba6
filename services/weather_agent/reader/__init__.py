"""Reads common questions by rule. It answers when there is no model, and fetches ahead when there is one."""

from weather_agent.reader.reader import WeatherReader

__all__ = ["WeatherReader"]
