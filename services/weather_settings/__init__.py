"""The settings that all of the weather agent's processes read."""
