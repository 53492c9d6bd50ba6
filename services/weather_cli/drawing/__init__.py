"""Answers, steps, charts and watches as a terminal shows them. Piped, the same lines come out plain."""
