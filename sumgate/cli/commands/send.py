"""`sumgate send`: files to the input topic."""

import typer

from sumgate.cli.reading import DateOrder, Encoding, Feed, Files, Format, Mapping, read_options


def register(app: typer.Typer) -> None:
    app.command()(send)


def send(
    files: Files,
    mapping: Mapping = None,
    feed: Feed = None,
    format: Format = None,
    encoding: Encoding = None,
    date_order: DateOrder = None,
) -> None:
    """Put the articles in files on the input topic.

    A row that cannot be read is named here, and a worker puts it on the rejected topic.
    """
    import asyncio

    from sumgate.cli.kafka import KafkaSettings
    from sumgate.cli.sending import send_files
    from sumgate.settings import load

    reading = read_options(mapping, feed, format, encoding, date_order)
    raise typer.Exit(asyncio.run(send_files(files, reading, load(KafkaSettings))))
