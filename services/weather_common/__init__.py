"""What more than one process needs, written once."""
