"""The tools for a user's own records. They run in the agent, because a tools app holds no user data."""

from weather_agent.tools.preferences import set_preferences
from weather_agent.tools.watches import change_watches, list_watches, set_watch

OWN_TOOLS = (set_preferences, set_watch, list_watches, change_watches)
