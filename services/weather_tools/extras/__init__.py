"""What a result can show that is not a figure for each hour: the sun, the moon, tides and certainty."""
