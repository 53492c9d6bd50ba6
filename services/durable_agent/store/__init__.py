"""What the agent keeps in the Dapr state store."""
