"""`sumgate read`: what would be taken in, with no model."""

import sys

import typer

from sumgate.cli.reading import DateOrder, Encoding, Feed, Files, Format, Mapping, read_options


def read(
    files: Files,
    mapping: Mapping = None,
    feed: Feed = None,
    format: Format = None,
    encoding: Encoding = None,
    date_order: DateOrder = None,
) -> None:
    """Show the articles as they would be taken in, and the rejections. Calls no model."""
    from sumgate.adapters.readers import encode_article, read_articles
    from sumgate.schemas.messages import Arrival

    options = read_options(mapping, feed, format, encoding, date_order)
    articles = rejections = 0
    for messages in [read_articles(path, options) for path in files]:
        for message in messages:
            if isinstance(message, Arrival):
                articles += 1
                sys.stdout.buffer.write(encode_article(message.article) + b"\n")
            else:
                rejections += 1
                rejected = message.rejected
                line = f"{rejected.place}: {rejected.reason}: {rejected.detail}"
                # A file's name may hold a terminal's control codes.
                print("".join(char if char.isprintable() else " " for char in line), file=sys.stderr)
    print(f"{articles:,} read, {rejections:,} rejected", file=sys.stderr)
    raise typer.Exit(1 if rejections else 0)


def register(app: typer.Typer) -> None:
    app.command()(read)
