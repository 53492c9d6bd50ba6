"""The sidecar, behind the few calls that the agent makes. Its errors are translated here."""
