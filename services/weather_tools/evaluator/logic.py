"""Three-valued logic, in which None is an outcome that could be either."""

from collections.abc import Callable, Sequence
from typing import Literal

Truth = bool | None
Quantifier = Literal["ever", "throughout", "mostly"]


def negation(truth: Truth) -> Truth:
    return None if truth is None else not truth


def any_of(truths: Sequence[Truth]) -> Truth:
    return True if True in truths else None if None in truths or not truths else False


def all_of(truths: Sequence[Truth]) -> Truth:
    return False if False in truths else None if None in truths or not truths else True


def most_of(truths: Sequence[Truth]) -> Truth:
    enough, holding = len(truths) // 2 + 1, truths.count(True)
    if holding >= enough:
        return True
    return False if truths and holding + truths.count(None) < enough else None


QUANTIFIERS: dict[Quantifier, Callable[[Sequence[Truth]], Truth]] = {
    "ever": any_of,
    "throughout": all_of,
    "mostly": most_of,
}
