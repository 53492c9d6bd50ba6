"""Hourly values of any measures, for any place and period, whichever sources they come from."""
