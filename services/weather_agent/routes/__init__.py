"""The routes that the weather agent adds to the engine's."""
