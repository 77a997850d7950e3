"""`sumgate send`: files to the input topic."""

import typer

from sumgate.cli.groups import with_groups
from sumgate.cli.reading import Feed, Files, Reading


def register(app: typer.Typer) -> None:
    app.command()(with_groups(send))


def send(
    files: Files,
    *,
    feed: Feed = None,
    reading: Reading,
) -> None:
    """Put the articles in files on the input topic.

    A row that cannot be read is named here, and a worker puts it on the rejected topic.
    """
    import asyncio

    from sumgate.cli.kafka import KafkaSettings
    from sumgate.cli.sending import send_files
    from sumgate.settings import load

    raise typer.Exit(asyncio.run(send_files(files, reading.options(feed), load(KafkaSettings))))
