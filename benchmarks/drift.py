"""How soon the drift tests and the 7-day rule see a drop in quality, and how often they cry wolf.

A seeded simulation through the product's own detector and windows: `python -m benchmarks.drift`.
"""

import argparse
import math
import random
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice

from sumgate.agents.drift import Detector, DriftOptions, Outcome, Sample
from sumgate.agents.monitor import Monitor
from sumgate.schemas.verdict import Attempt

ARTICLES_A_DAY = 500
GIVE_UP = 14 * ARTICLES_A_DAY


@dataclass(frozen=True)
class Feed:
    """A good draft's composite is normal, and passes. A bad one scores about 3 and fails."""

    bad: float = 0.05
    mean: float = 4.4
    spread: float = 0.43

    def drafts(self, dice: random.Random) -> Iterator[Outcome]:
        while True:
            if dice.random() < self.bad:
                yield False, dice.gauss(3.0, self.spread)
            else:
                yield True, dice.gauss(self.mean, self.spread)


class WholePoints(Feed):
    """Nearer to a real judge: whole points on three dimensions, mostly full marks."""

    def drafts(self, dice: random.Random) -> Iterator[Outcome]:
        for passed, _ in super().drafts(dice):
            lost = [dice.choices((0, 1, 2), odds)[0] for odds in ((90, 10, 0), (70, 25, 5), (95, 4, 1))]
            yield passed, 5 - 0.5 * lost[0] - 0.25 * (lost[1] + lost[2])


USUAL = Feed()
STEADY = {"5% bad": USUAL, "15% bad": Feed(bad=0.15), "5% bad, whole-point scores": WholePoints()}
DROPS = {
    "5% bad rises to 35%": Feed(bad=0.35),
    "5% bad rises to 20%": Feed(bad=0.20),
    "Composite falls by 0.4": Feed(mean=4.0),
}


def drift_delay(drop: Feed, seed: int, options: DriftOptions) -> float:
    """Articles from the drop to the alarm, on a feed that learned its own baseline some time before."""
    dice, detector, alone = random.Random(seed), Detector(), Sample()
    for outcome in islice(USUAL.drafts(dice), options.drift_warm_up + 200):
        detector.observe(outcome, alone, options)
    for count, outcome in enumerate(islice(drop.drafts(dice), GIVE_UP), 1):
        detector.observe(outcome, alone, options)
        if detector.alarm:
            return count
    return math.inf


def false_alarms(feeds: int, articles: int, options: DriftOptions, feed: Feed = USUAL) -> int:
    """Alarms on feeds that never change. Each learns its own baseline, and its warm-up counts too."""
    alarms, alone = 0, Sample()
    for seed in range(feeds):
        detector = Detector()
        for outcome in islice(feed.drafts(random.Random(f"steady {seed}")), articles):
            before = detector.alarm
            detector.observe(outcome, alone, options)
            alarms += detector.alarm and not before
    return alarms


def weekly_rule(drop: Feed, seed: int) -> tuple[float, dict[str, float]]:
    """Articles from the drop to the 7-day rule's alert, and the 7-day means two weeks on. A bad draft is retried."""
    dice, now = random.Random(seed), datetime(2026, 1, 1, tzinfo=UTC)
    monitor, delay = Monitor(clock=lambda: now), math.inf
    for number in range(-7 * ARTICLES_A_DAY, GIVE_UP):
        now += timedelta(days=1) / ARTICLES_A_DAY
        for turn, outcome in enumerate(islice((USUAL if number < 0 else drop).drafts(dice), 3), 1):
            monitor.observe(simulated_attempt(f"{number}/{turn}", turn, outcome, now))
            if outcome[0]:
                break
        if number % 20 == 0:
            monitor.expire()
            if number >= 0 and monitor.low_composites():
                delay = min(delay, number + 1)
    week = [found for found in monitor.figures() if found.window == "7d"]
    return delay, {found.population: found.tally.composite or math.nan for found in week}


def simulated_attempt(name: str, turn: int, outcome: Outcome, now: datetime, feed: str = "wire") -> Attempt:
    passed, composite = outcome
    return Attempt(
        id=name,
        article_id=name,
        feed=feed,
        revision=1,
        round=1,
        attempt=turn,
        model_sum="writer",
        model_judge="judge",
        rubric_version="news",
        judging_version="news",
        prompt_version="1",
        summary="",
        scores=dict.fromkeys(("accuracy", "conciseness", "neutrality"), composite or 0),
        composite=composite,
        passed=passed,
        decision="publish" if passed else "revise",
        created_at=now,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threshold", type=float, default=DriftOptions().drift_threshold)
    parser.add_argument("--runs", type=int, default=1000, help="feeds for each drop")
    parser.add_argument("--steady", type=int, default=500, help="feeds of 10,000 articles that never change")
    arguments = parser.parse_args()
    options = DriftOptions(drift_threshold=arguments.threshold)

    print("| Change | Drift alarm: median | 90th percentile | 7-day rule | 7-day mean: published | first attempts |")
    print("|---|---|---|---|---|---|")
    for name, drop in DROPS.items():
        delays = sorted(drift_delay(drop, seed, options) for seed in range(arguments.runs))
        weekly, means = weekly_rule(drop, seed=0)
        print(
            f"| {name} | {statistics.median(delays):g} | {delays[len(delays) * 9 // 10]:g}"
            f" | {'never' if math.isinf(weekly) else weekly} | {means['published']:.2f} | {means['first']:.2f} |"
        )
    articles = arguments.steady * 10_000
    print(f"\n| Steady feed | False alarms in {articles:,} articles | Per 100,000 |\n|---|---|---|")
    for name, feed in STEADY.items():
        alarms = false_alarms(arguments.steady, 10_000, options, feed)
        print(f"| {name} | {alarms} | {alarms / articles * 100_000:.2f} |")


if __name__ == "__main__":
    main()
