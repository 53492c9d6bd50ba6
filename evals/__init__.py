"""Scores answers to files of questions, through the real stack on sample weather. See docs/evaluation.md."""
