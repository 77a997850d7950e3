"""`sumgate accept`"""

from typing import Annotated

import typer

from sumgate.cli.where import Folder


def register(app: typer.Typer) -> None:
    app.command()(accept)


def accept(
    feed: Annotated[str, typer.Argument(metavar="FEED", help="The feed's name, as the alert gives it.")],
    note: Annotated[str, typer.Option("--note", help="Why, for the record.")] = "",
    editor: Annotated[str, typer.Option("--editor", metavar="NAME", envvar="USER", help="Default: your login.")] = "",
    out: Folder = None,
) -> None:
    """Accept a feed's present quality as normal.

    Its drift alarm clears, and its baseline is learned again from the articles since the change.
    """
    from sumgate.cli.accepting import accept_new_normal

    print(accept_new_normal(feed, editor, note, out))
