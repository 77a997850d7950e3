"""`sumgate judge`: judge existing summaries."""

from pathlib import Path
from typing import Annotated

import typer

from sumgate.cli.groups import with_groups
from sumgate.cli.options import Local, RubricName
from sumgate.cli.reading import Reading


def register(app: typer.Typer) -> None:
    app.command()(with_groups(judge))


def judge(
    file: Annotated[
        Path, typer.Argument(help="Rows with id, source and summary: JSON Lines, JSON or CSV; - is stdin.")
    ],
    local: Local = False,
    rubric: RubricName = None,
    *,
    reading: Reading,
) -> None:
    """Judge existing summaries. Prints a JSON line for each row, in order."""
    import asyncio

    from sumgate.adapters.readers import read_rows
    from sumgate.api.event_loop import new_event_loop
    from sumgate.api.gate import Gate
    from sumgate.cli.judging import judge_rows

    options = reading.options()
    rows = read_rows(file, ("source", "summary"), options)
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        tally = runner.run(judge_rows(Gate(local=local or None, rubric=rubric), rows, options))
    typer.echo(", ".join(f"{count} {name}" for name, count in tally.items()), err=True)
    if not any(tally.values()):
        typer.echo(f"{file} holds no rows", err=True)
    if tally["rejected"]:
        raise typer.Exit(1)
