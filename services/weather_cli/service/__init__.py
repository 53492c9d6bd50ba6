"""Having the system's service manager keep `weather up` running for this user."""
