"""Tells a run of bad luck from a fault that hits every article."""

from collections import Counter

from sumgate.agents.errors import StopWork

LIMITS = {"internal_error": 5, "provider_refused": 10, "unreadable": 50}
"""So many articles in a row, with no success between, and the fault is not the articles'."""


class Breaker:
    def __init__(self, role: str) -> None:
        self._role = role
        self._streak: Counter[str] = Counter()

    def succeeded(self) -> None:
        self._streak.clear()

    def failed(self, kind: str, detail: str) -> None:
        if kind not in LIMITS:
            return
        self._streak[kind] += 1
        if self._streak[kind] >= LIMITS[kind]:
            raise StopWork(
                f"the {self._role} failed on {LIMITS[kind]} articles in a row, so work has stopped "
                f"and the rest are left waiting. The last fault: {detail}"
            )
