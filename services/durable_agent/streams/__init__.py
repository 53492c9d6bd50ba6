"""Questions as they happen: for those who wait for an answer, and those who follow each step."""
