"""What is wrong, in words."""

from collections.abc import Iterable

from sumgate.agents.monitor import LOW_COMPOSITE
from sumgate.agents.windows import Figures
from sumgate.report.shape import Alert, Drift, DriftSignal, Report
from sumgate.report.terminal import percent, score, when

_POPULATIONS = {"first": "first attempts", "published": "published summaries"}


def alerts_of(drift: Iterable[Drift], low_composites: Iterable[Figures]) -> list[Alert]:
    drifting = [
        Alert(kind="drift", feed=standing.feed, message=_drift_message(signal))
        for standing in drift
        for signal in standing.signals
        if standing.alarm and signal.alarm
    ]
    low = [
        Alert(
            kind="low_composite",
            feed=found.feed,
            message=f"The 7-day composite of {_POPULATIONS[found.population]} is {score(found.tally.composite)}, "
            f"under {LOW_COMPOSITE}.",
        )
        for found in low_composites
    ]
    return drifting + low


def with_silence_alert(report: Report, hours: float | None) -> Report:
    last = report.last_attempt_at
    if hours is None or (last is not None and (report.generated_at - last).total_seconds() <= hours * 3600):
        return report
    message = f"No draft has been judged since {when(last)}." if last else "No draft has been judged yet."
    return report.model_copy(update={"alerts": [*report.alerts, Alert(kind="silence", feed=None, message=message)]})


def _drift_message(signal: DriftSignal) -> str:
    if signal.name == "failure_rate":
        return f"{percent(signal.now)} of first drafts fail, against a baseline of {percent(signal.baseline)}."
    return f"First drafts that pass score {score(signal.now)}, against a baseline of {score(signal.baseline)}."
