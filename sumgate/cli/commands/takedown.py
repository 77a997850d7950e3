"""`sumgate takedown`"""

from typing import Annotated

import typer

from sumgate.cli.where import Folder, StoryId


def register(app: typer.Typer) -> None:
    app.command()(takedown)


def takedown(
    article_id: StoryId,
    purge: Annotated[bool, typer.Option("--purge", help="Also erase its text. An audit record stays.")] = False,
    note: Annotated[str, typer.Option("--note", help="Why, for the audit record. A purge keeps it.")] = "",
    editor: Annotated[str | None, typer.Option("--editor", metavar="NAME", help="Default: your login.")] = None,
    wait: Annotated[
        float, typer.Option("--wait", metavar="SECONDS", min=0, help="How long to wait for a deployment to confirm.")
    ] = 15,
    out: Folder = None,
) -> None:
    """Retract a story for good: no later revision or replay brings it back."""
    import getpass
    import os
    import uuid

    from sumgate.agents.errors import BadSettings
    from sumgate.cli.desk_door import open_door
    from sumgate.cli.taking_down import take_down
    from sumgate.report.terminal import plain
    from sumgate.schemas.messages import Takedown

    if not 0 < len(article_id) <= 512:
        raise BadSettings("a story's id has from 1 to 512 characters")
    try:
        editor = editor or getpass.getuser()
    except (KeyError, OSError):
        editor = f"uid {os.getuid()}"
    order = Takedown(message_id=uuid.uuid4().hex, article_id=article_id, editor=editor, note=note, purge=purge)
    with open_door(out) as door:
        account = take_down(door, order, wait)
    print("\n".join(map(plain, account.lines)))
    raise typer.Exit(0 if account.complete else 1)
