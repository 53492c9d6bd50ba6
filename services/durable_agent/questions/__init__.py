"""Accepting questions once and in order, for every way in."""
