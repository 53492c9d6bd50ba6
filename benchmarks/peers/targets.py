"""The targets, and whether the figures meet them."""

import statistics
from typing import NamedTuple

from benchmarks.peers.sides import DAPR_AGENTS, DBOS, OURS, PEERS, PUBSUB

AT_MOST, AT_LEAST = "at most", "at least"


def of(row, figure, *sides):
    """Stands for the median of a figure's runs. Of several sides, for the lowest."""
    return lambda results: min(
        statistics.median(run[figure] for run in results[row, side]) for side in sides or [OURS]
    )


class Target(NamedTuple):
    title: str
    bound: str
    limit: float
    figure: object
    divided_by: object = None

    def measured(self, results):
        """None unless everything that it needs was run."""
        try:
            return self.figure(results) / (self.divided_by(results) if self.divided_by else 1)
        except (KeyError, ZeroDivisionError):
            return None

    def is_met_by(self, value):
        return value <= self.limit if self.bound == AT_MOST else value >= self.limit


def _lower(title, limit, row, figure, *others):
    return Target(title, AT_MOST, limit, of(row, figure), of(row, figure, *others))


def _faster(title, limit, row, other, side=OURS):
    return Target(title, AT_LEAST, limit, of(row, "a_second", side), of(row, "a_second", other))


def _within(title, limit, row, figure, yardstick):
    return Target(title, AT_MOST, limit, of(row, figure), of(row, yardstick))


TARGETS = [
    _lower("500 ms model: median wait ÷ the better peer's", 0.5, "slow", "median", *PEERS),
    _lower("The mix: model calls ÷ the better peer's", 0.55, "mix", "calls", *PEERS),
    _lower("The mix: request bytes ÷ the better peer's", 0.7, "mix", "bytes", *PEERS),
    _faster("Common: throughput ÷ DBOS's", 2.5, "common", DBOS),
    _faster("Common: throughput ÷ dapr-agents'", 5, "common", DAPR_AGENTS),
    Target("Common: request bytes a question", AT_MOST, 6000, of("common", "bytes")),
    _faster("Two model calls: throughput ÷ DBOS's", 1.6, "other", DBOS),
    _faster("Two model calls: throughput ÷ dapr-agents'", 3, "other", DAPR_AGENTS),
    _lower("One client: median wait ÷ DBOS's", 1, "one", "median", DBOS),
    _lower("One client: median wait ÷ dapr-agents'", 1 / 3, "one", "median", DAPR_AGENTS),
    _within("Common: slowest 1% ÷ our median", 3, "common", "slowest", "median"),
    _within("Two model calls: slowest 1% ÷ our median", 3, "other", "slowest", "median"),
    Target("500 in flight: seconds until all are answered", AT_MOST, 9, of("burst", "all answered")),
    _within("Late question ÷ question 20: time", 1.2, "conversation", "late wait", "early wait"),
    _within(
        "Late question ÷ question 20: bytes written", 1.2, "conversation", "late written", "early written"
    ),
    _faster("Pub/sub throughput ÷ HTTP's", 0.9, "common", OURS, PUBSUB),
    Target("Seconds from `weather up` to the first answer", AT_MOST, 4, of("start", "first answer")),
    Target("Memory at rest, RSS in MB", AT_MOST, 750, of("start", "rss")),
    Target("Memory at rest, PSS in MB", AT_MOST, 750, of("start", "pss")),
]
