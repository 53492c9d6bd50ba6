"""The tools for a user's own records. They run in the agent, because a tools app holds no user data."""
