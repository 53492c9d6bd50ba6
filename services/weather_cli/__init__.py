"""The `weather` command: a client of the HTTP API, and the local stack."""
