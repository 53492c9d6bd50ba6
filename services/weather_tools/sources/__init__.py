"""One module for each outside service: its requests, and its replies read into our own types."""
