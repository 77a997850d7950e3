"""`sumgate run`"""

from pathlib import Path
from typing import Annotated

import typer

from sumgate.cli.groups import with_groups
from sumgate.cli.options import DEFAULT_OUT, Local, Out, RubricName
from sumgate.cli.reading import Feed, Reading


def register(app: typer.Typer) -> None:
    app.command()(with_groups(run))


def run(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Files, folders, or - for standard input. With none, DIR goes on."),
    ] = None,
    out: Out = DEFAULT_OUT,
    local: Local = False,
    rubric: RubricName = None,
    batch: Annotated[bool, typer.Option("--batch", help="Use Message Batches: half price, and up to a day.")] = False,
    *,
    feed: Feed = None,
    reading: Reading,
) -> None:
    """Summarize, judge and publish the articles in files, with no broker.

    Run again on the same DIR, it goes on where it was and appends.
    """
    from sumgate.cli.running import run_files
    from sumgate.settings import Settings, load

    settings = load(Settings, local=local, rubric=rubric)
    raise typer.Exit(run_files(files or [], out, settings, reading.options(feed), batch=batch))
