"""The `durable-agent` command."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from platformdirs import user_cache_path

from durable_agent.errors import SetupError
from durable_agent.local.apps import read_apps
from durable_agent.local.console import remark
from durable_agent.local.data_dir import DataDir
from durable_agent.local.maintenance import TopicRetention, run_maintenance
from durable_agent.local.run_file import plan_apps
from durable_agent.local.stack import running_stack, stop_on_signals

DATA_FOLDER = ".dapr/local"
AGENT_TOPICS = TopicRetention(
    until_read=["*.questions"], for_a_week=["*.answers", "*.answers.*", "*.approvals", "*.questions.rejected"]
)


def main() -> None:
    arguments = _parser().parse_args()
    file = arguments.file / "dapr.yaml" if arguments.file.is_dir() else arguments.file
    try:
        with stop_on_signals():
            run(file.absolute(), arguments.cache_dir.absolute())
    except SetupError as error:
        remark(str(error))
        sys.exit(1)


def run(file: Path, cache: Path) -> None:
    apps, data_dir = read_apps(file), DataDir(file.parent / DATA_FOLDER)
    with running_stack(data_dir, lambda: plan_apps(apps, data_dir, cache)) as stack:
        for name, pid in stack.status.processes.items():
            remark(f"  {pid:>8}  {name}")
        remark(f"Ready. The logs are in {data_dir.logs}. Ctrl+C stops it.")
        run_maintenance(stack, AGENT_TOPICS)
    raise SetupError("The supervisor failed, so the stack was stopped.")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="durable-agent", description="Durable agents on Dapr.")
    summary = "Run the apps of a dapr.yaml, with no Dapr CLI or Docker, and restart any process that dies."
    command = parser.add_subparsers(required=True).add_parser("run", help=summary, description=summary)
    command.add_argument("file", type=Path, nargs="?", default=Path(), help="a dapr.yaml, or its folder")
    command.add_argument(
        "--cache-dir",
        type=Path,
        default=user_cache_path("durable-agent"),
        help="where Dapr and Redis are put if they are not installed (default: %(default)s)",
    )
    return parser
