"""What each of the judge's three measures returns."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Grade:
    level: int
    """From 1 to 5."""
    reason: str


def probability(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def log_odds(chance: float) -> float:
    bounded = min(max(chance, 1e-5), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))
