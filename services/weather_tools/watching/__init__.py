"""Looks for what a watch's rule describes. Whether that is news to its owner is for the agent to say."""
