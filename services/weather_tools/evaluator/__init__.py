"""The evaluator: pure functions over hourly values. It neither fetches nor words anything.

Every test has three outcomes. None means that figures are missing, and is never taken for a yes or a no.
"""
