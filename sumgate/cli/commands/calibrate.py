"""`sumgate calibrate`: the judge against people's labels."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sumgate.cli import measuring
from sumgate.cli.groups import with_groups
from sumgate.cli.options import DEFAULT_OUT, Local, Out, RubricName
from sumgate.cli.reading import Reading


class Half(StrEnum):
    TUNING = "tuning"
    HELD_OUT = "held-out"


def register(app: typer.Typer) -> None:
    app.command()(with_groups(calibrate))


def calibrate(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Rows with source, summary and faithful, or with text and biased."),
    ],
    local: Local = False,
    rubric: RubricName = None,
    out: Out = DEFAULT_OUT,
    half: Annotated[Half | None, typer.Option(help="Use one fixed half of the articles.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, metavar="N", help="Use N articles of each set.")] = None,
    repeats: Annotated[int, typer.Option(min=1, max=20, help="Judge each row so often, to measure stability.")] = 1,
    worst: Annotated[int, typer.Option(min=0, help="Disagreements to list, of each kind in each set.")] = 3,
    *,
    how: measuring.Measuring,
    reading: Reading,
) -> None:
    """Measure the judge against labelled rows. Run again, it asks only what is still unanswered."""
    import asyncio

    from sumgate.agents.errors import BadSettings
    from sumgate.assembly import model_of, open_pipeline
    from sumgate.calibration.labelled import choose, read_labels
    from sumgate.calibration.ledger import Ledger
    from sumgate.calibration.plot import trade_off_plot
    from sumgate.calibration.printing import calibration_lines
    from sumgate.calibration.results import Calibration, summarize
    from sumgate.calibration.trial import Trial
    from sumgate.settings import Settings, load

    settings = load(Settings, local=local, rubric=rubric)
    is_local = model_of(settings, "judge") == "local"
    labels = read_labels(files, reading.options())
    measuring.warn_of(labels.rejected)
    rows = list(choose(labels.rows, None if half is None else half.value, sample, how.seed))
    if not rows:
        raise BadSettings("there is no labelled row to calibrate on")

    async def measure() -> Calibration:
        async with open_pipeline(settings, judge_only=True) as pipeline:
            ledger = Ledger(out / "calibration-verdicts.jsonl", fresh=how.fresh)
            trial = Trial(rows, pipeline.examiner, pipeline.rubrics.default, ledger, repeats)
            how.agree_on_cost(trial.estimate(local=is_local))
            with measuring.progress_bar(len(rows) * repeats) as progress:
                return summarize(trial, await trial.run(settings.concurrency, progress), labels.rejected, worst)

    result = asyncio.run(measure())
    measuring.show(result, calibration_lines(result), how.as_json)
    measuring.save(out / "calibration.json", result.model_dump_json(indent=2))
    measuring.save(out / "calibration.svg", trade_off_plot(result))
    if labels.rejected or all(one.unscored == one.rows for one in result.sets):
        raise typer.Exit(1)
