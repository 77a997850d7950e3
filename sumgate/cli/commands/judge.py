"""`sumgate judge`: judge existing summaries."""

from pathlib import Path
from typing import Annotated

import typer

from sumgate.cli import reading
from sumgate.cli.options import Local, RubricName


def register(app: typer.Typer) -> None:
    app.command()(judge)


def judge(
    file: Annotated[
        Path, typer.Argument(help="Rows with id, source and summary: JSON Lines, JSON or CSV; - is stdin.")
    ],
    local: Local = False,
    rubric: RubricName = None,
    mapping: reading.Mapping = None,
    format: reading.Format = None,
    encoding: reading.Encoding = None,
    date_order: reading.DateOrder = None,
) -> None:
    """Judge existing summaries. Prints a JSON line for each row, in order."""
    import asyncio

    from sumgate.adapters.readers import read_rows
    from sumgate.api.event_loop import new_event_loop
    from sumgate.api.gate import Gate
    from sumgate.cli.judging import judge_rows

    options = reading.read_options(mapping, None, format, encoding, date_order)
    rows = read_rows(file, ("source", "summary"), options)
    with asyncio.Runner(loop_factory=new_event_loop) as runner:
        tally = runner.run(judge_rows(Gate(local=local or None, rubric=rubric), rows, options))
    typer.echo(", ".join(f"{count} {name}" for name, count in tally.items()), err=True)
    if tally["rejected"]:
        raise typer.Exit(1)
