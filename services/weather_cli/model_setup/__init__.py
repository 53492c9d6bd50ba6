"""The steps of `weather model`."""
