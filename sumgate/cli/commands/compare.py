"""`sumgate compare`: summarizers against judges, or another judge on stored traffic."""

from pathlib import Path
from typing import Annotated

import typer

from sumgate.cli import measuring
from sumgate.cli.groups import with_groups
from sumgate.cli.options import Local, RubricName
from sumgate.cli.reading import Reading
from sumgate.cli.where import Folder

_STORED_SAMPLE = 100
_SPEC = "MODEL[@RUBRIC]"


def register(app: typer.Typer) -> None:
    app.command()(with_groups(compare))


def compare(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Articles or lecture segments. Without any, stored drafts are used."),
    ] = None,
    summarizer: Annotated[
        list[str] | None,
        typer.Option(metavar=_SPEC, help="provider:model, local, or none for the inputs' own drafts. Repeatable."),
    ] = None,
    judge: Annotated[
        list[str] | None, typer.Option(metavar=_SPEC, help="provider:model or local, or only @RUBRIC. Repeatable.")
    ] = None,
    summaries: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A lecture's existing notes, as an entrant. Repeatable.")
    ] = None,
    local: Local = False,
    rubric: RubricName = None,
    out: Folder = None,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=f"Default: every input, or {_STORED_SAMPLE} stored drafts.")
    ] = None,
    feed: Annotated[str | None, typer.Option(metavar="NAME", help="Only this feed's articles or drafts.")] = None,
    *,
    how: measuring.Measuring,
    reading: Reading,
) -> None:
    """Compare summarizers under each judge, or list the stored decisions that a judge would flip.

    Interrupted and run again, it asks only what is still unanswered.
    """
    import asyncio
    from contextlib import AsyncExitStack

    from sumgate.agents.errors import BadSettings
    from sumgate.calibration.flips import Retrial, sample_traffic
    from sumgate.calibration.lineup import Lineup, read_inputs
    from sumgate.calibration.matrix import Matrix
    from sumgate.calibration.printing import comparison_lines, rehearing_lines
    from sumgate.calibration.standings import rank
    from sumgate.cli.desk_door import open_database
    from sumgate.settings import Settings, load

    settings = load(Settings, local=local, rubric=rubric)

    async def on_files(paths: list[Path]) -> bool:
        options = reading.options()
        articles, rejected = read_inputs(paths, options, sample, how.seed, feed)
        async with AsyncExitStack() as stack:
            lineup = Lineup(stack, settings, judge or (), articles)
            judges = await lineup.open_judges()
            entrants = [lineup.existing_notes(paths, path, rejected) for path in summaries or ()]
            if summarizer or not entrants:
                entrants += await lineup.open_summarizers(summarizer or ())
            measuring.warn_of(rejected)
            subject = [entrant.name for entrant in entrants + judges] + [article.id for article in articles]
            ledger = stack.enter_context(measuring.until_finished(out, subject, fresh=how.fresh))
            matrix = Matrix(articles, entrants, judges, settings.concurrency, settings.notes_batch_size, ledger)
            how.agree_on_cost(matrix.estimate())
            with measuring.progress_bar(matrix.steps) as progress:
                result = rank(await matrix.run(progress), rejected)
        measuring.show(result, comparison_lines(result), how.as_json)
        if out:
            measuring.save(out / "comparison.json", result.model_dump_json(indent=2))
        return not rejected and any(standing.mean is not None for standing in result.judges)

    async def on_stored() -> bool:
        if summarizer or summaries:
            raise BadSettings("summarizers are compared on a FILE of articles; stored drafts are only judged again")
        with open_database(out) as store:
            stored = sample_traffic(store, sample or _STORED_SAMPLE, how.seed, feed)
        if not stored:
            raise BadSettings(f"{store.name} has no judged draft to try: give a FILE of articles")
        async with AsyncExitStack() as stack:
            judges = await Lineup(stack, settings, judge or (), [article for article, _ in stored]).open_judges()
            ledger = stack.enter_context(measuring.until_finished(out, [one.name for one in judges], fresh=how.fresh))
            retrial = Retrial(stored, judges, settings.concurrency, ledger)
            how.agree_on_cost(retrial.estimate())
            with measuring.progress_bar(retrial.steps) as progress:
                result = await retrial.run(progress)
        measuring.show(result, rehearing_lines(result), how.as_json)
        return any(one.unscored < one.drafts for one in result.judges)

    if not asyncio.run(on_files(files) if files else on_stored()):
        raise typer.Exit(1)
