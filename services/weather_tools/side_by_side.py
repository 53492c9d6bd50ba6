"""Waiting for several slow things at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

background = ThreadPoolExecutor(512, "fetch")


def side_by_side(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    others = [(item, background.submit(function, item)) for item in items[1:]]
    first = [function(item) for item in items[:1]]
    # Whatever no thread has taken yet is done here, so that nested calls cannot use up the pool and hang.
    return first + [function(item) if future.cancel() else future.result() for item, future in others]
