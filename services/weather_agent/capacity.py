"""Whether one more question can be taken on."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from weather_agent.errors import Outage, Overloaded
from weather_agent.live.listeners import Listeners

# What is already acknowledged needs room to be answered, and Dapr's scheduler dies if it cannot write.
LEAST_FREE_BYTES = 16 * 2**20


@dataclass(frozen=True)
class Capacity:
    listeners: Listeners
    most_questions: int
    data_dir: Path

    def check(self) -> None:
        if len(self.listeners) > self.most_questions:
            raise Overloaded(f"The agent has {self.most_questions:,} questions in hand. Try again shortly.")
        if self.is_disk_full():
            raise Outage(
                "The disk that holds the data folder is full. No question is taken until there is room."
            )

    def is_disk_full(self) -> bool:
        with suppress(FileNotFoundError):  # where all state is on other machines
            return shutil.disk_usage(self.data_dir).free < LEAST_FREE_BYTES
        return False
