"""Weather as figures, always metric, and what can be worked out from them. No I/O and no words."""
