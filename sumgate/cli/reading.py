"""The options of every command that reads articles or rows."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from sumgate.adapters.readers.options import ReadOptions

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files, folders, or - for standard input.")]
Mapping = Annotated[
    list[str] | None,
    typer.Option(
        "--map", metavar="FIELD=THEIRS", help="Read a field from another name; FIELD= ignores it. Repeatable."
    ),
]
Feed = Annotated[str | None, typer.Option("--feed", metavar="NAME", help="The feed of articles that name none.")]
Format = Annotated[
    str | None,
    typer.Option("--format", metavar="NAME", help="json or csv; for articles also feed, html, markdown or text."),
]
Encoding = Annotated[str | None, typer.Option("--encoding", metavar="NAME", help="Such as cp1252. Default: UTF-8.")]
DateOrder = Annotated[str | None, typer.Option("--date-order", metavar="dmy|mdy", help="How to read 01/02/2024.")]


@dataclass(frozen=True)
class Reading:
    mapping: Mapping = None
    format: Format = None
    encoding: Encoding = None
    date_order: DateOrder = None

    def options(self, feed: str | None = None) -> "ReadOptions":
        return read_options(self.mapping, feed, self.format, self.encoding, self.date_order)


def read_options(
    mapping: list[str] | None = None,
    feed: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    date_order: str | None = None,
) -> "ReadOptions":
    """The options given, over the `SUMGATE_*` variables of the same names."""
    from sumgate.adapters.readers.options import ReadOptions
    from sumgate.agents.errors import BadSettings
    from sumgate.settings import Environment, load

    class ReadSettings(Environment, ReadOptions):
        pass

    pairs = {}
    for pair in mapping or ():
        ours, equals, theirs = pair.partition("=")
        if not equals:
            raise BadSettings(f"--map takes FIELD=THEIRS, such as body=story_text, not {pair!r}")
        pairs[ours.strip().lower()] = theirs.strip()
    return load(ReadSettings, mapping=pairs or None, feed=feed, format=format, encoding=encoding, date_order=date_order)
