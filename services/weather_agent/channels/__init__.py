"""Sending a message to a user: to their phone, and to the channels that the settings give them."""
