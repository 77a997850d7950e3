"""The review server's metrics."""

from sumgate.adapters import metrics
from sumgate.agents.intervals import wilson


def render_spot_checks(checked: int, bad: int) -> bytes:
    """The body of `/metrics`, given how many spot checks editors have answered and how many were bad."""
    low, high = wilson(bad, checked)
    bounds = {"estimate": bad / checked if checked else None, "low": low, "high": high}
    return metrics.Readings(
        [
            metrics.SPOT_CHECKS.reading([((), checked)]),
            metrics.SPOT_BAD.reading([((), bad)]),
            metrics.ESCAPE_RATE.reading(((bound,), value) for bound, value in bounds.items()),
        ]
    ).render()
