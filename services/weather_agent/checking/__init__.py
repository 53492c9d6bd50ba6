"""Keeps invented weather from the user."""

from weather_agent.checking.checker import WeatherChecker

__all__ = ["WeatherChecker"]
