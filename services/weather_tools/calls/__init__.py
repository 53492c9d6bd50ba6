"""What every tool call has: the backends that it uses, its context, and the figures of its result."""
