"""Asks questions while breaking the real stack, and then checks what the clients saw."""
