"""The weather agent's stack, which `durable_agent.local` runs."""
