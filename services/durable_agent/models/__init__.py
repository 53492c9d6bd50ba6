"""Language models: choosing one, prompting it, and the APIs of their providers."""
