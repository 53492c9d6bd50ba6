"""The results as Markdown. They map a row and a side to the figures of each run."""

import statistics

from benchmarks.http import spread
from benchmarks.peers.rows import ROWS
from benchmarks.peers.sides import PUBSUB, TITLES
from benchmarks.peers.targets import TARGETS

# Each figure's heading, and its digits after the point.
TIMED = {
    "median": ("Median wait, ms", 1),
    "slowest": ("Slowest 1%, ms", 0),
    "a_second": ("Answers a second", 1),
    "calls": ("Model calls a question", 2),
    "bytes": ("Request bytes a question", 0),
}
OURS_ALONE = {
    "first answer": ("to the first answer, s", 2),
    "rss": ("memory at rest, RSS in MB", 0),
    "pss": ("memory at rest, PSS in MB", 0),
    "all answered": ("until all are answered, s", 1),
    "early wait": ("question 20, ms", 1),
    "late wait": ("question {late:,}, ms", 1),
    "early written": ("question 20, kB written", 0),
    "late written": ("question {late:,}, kB written", 0),
}
PROFILED = ("common", "other")
PROCESSES = ("agent", "agent-sidecar", "scheduler", "tools-sidecar", "tools", "broker", "model", "clients")


def _table(caption, headings, lines):
    if not lines:
        return ""
    written = [f"| {' | '.join(cells)} |" for cells in (headings, *lines)]
    return "\n".join([caption, "", written[0], "|---" * len(headings) + "|", *written[1:], "", ""])


def _cell(runs, figure, digits):
    return spread([run[figure] for run in runs], digits) if figure in runs[0] else ""


def side_by_side(results):
    lines = [
        [ROWS[row].title, TITLES[side], *(_cell(runs, name, digits) for name, (_, digits) in TIMED.items())]
        for (row, side), runs in results.items()
        if "calls" in runs[0]
    ]
    return _table("Side by side.", ["Work", "Agent", *(heading for heading, _ in TIMED.values())], lines)


def ours_alone(results, late_question):
    lines = [
        [f"{ROWS[row].title}: {heading.format(late=late_question)}", _cell(runs, name, digits)]
        for (row, _), runs in results.items()
        for name, (heading, digits) in OURS_ALONE.items()
        if name in runs[0]
    ]
    return _table("Ours alone.", ["Work", "Measured"], lines)


def profile(results):
    def cells(runs):
        each = [[run.get(f"cpu {name}", 0) for run in runs] for name in PROCESSES]
        whole = [sum(value for name, value in run.items() if name.startswith("cpu ")) for run in runs]
        return [f"{statistics.median(values):.1f}" if any(values) else "" for values in (*each, whole)]

    lines = [
        [ROWS[row].title, TITLES[side], *cells(runs)]
        for (row, side), runs in results.items()
        if row in PROFILED
    ]
    return _table("CPU milliseconds a question.", ["Work", "Agent", *PROCESSES, "All"], lines)


def stores(sides):
    lines = [
        [TITLES[name], store.journal(), store.synchronous, store.retention, f"{store.runs_kept():,}"]
        for name, side in sides.items()
        if name != PUBSUB and (store := side.storage)
    ]
    headings = ["Agent", "Journal", "Synchronous", "Keeps a finished run", "Runs kept at the end"]
    return _table("Each side's SQLite store.", headings, lines)


def verdicts(results):
    lines = [
        [
            each.title,
            f"{each.bound} {each.limit:.4g}",
            f"{value:.2f}",
            "yes" if each.is_met_by(value) else "no",
        ]
        for each in TARGETS
        if (value := each.measured(results)) is not None
    ]
    return _table("Targets, on the medians.", ["Row", "Target", "Measured", "Met"], lines)
