"""The daily golden runs, kept for a week so that the latest has something to differ from."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

CaseResult = Literal["met", "missed", "unscored"]
_KEPT = 8


@dataclass(frozen=True, slots=True)
class GoldenRun:
    judge: str
    """The judge version."""
    cases: dict[str, CaseResult]
    """By a name that changes with the case's content."""
    cost: float = 0.0


@dataclass(slots=True)
class GoldenLog:
    day: date | None = None
    """When a run last began. It is noted first, so that a crash cannot make the day's run cost twice."""
    finished: bool = True
    runs: list[GoldenRun] = field(default_factory=list)

    def begin(self, day: date) -> None:
        self.day, self.finished = day, False

    def finish(self, run: GoldenRun) -> None:
        self.runs = [*(earlier for earlier in self.runs if earlier.judge == run.judge), run][-_KEPT:]
        self.finished = True

    @property
    def latest(self) -> dict[str, CaseResult]:
        return self.runs[-1].cases if self.runs else {}

    @property
    def moved(self) -> list[str]:
        """Cases that came out otherwise, for better or worse, in the oldest run kept."""
        return [name for name, result in self.latest.items() if self.runs[0].cases.get(name, result) != result]
