"""Keeps invented weather from the user."""

from weather_agent.guardrail.replies import WeatherGuardrail

__all__ = ["WeatherGuardrail"]
