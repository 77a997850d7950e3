"""The options of commands that work on a run's folder or on a deployment."""

from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[
    Path | None,
    typer.Option(
        "--out",
        metavar="DIR",
        file_okay=False,
        help="A run's folder. Default: the deployment that the settings name, or else sumgate-out.",
    ),
]
StoryId = Annotated[str, typer.Argument(metavar="ID", callback=lambda text: text.strip(), help="The story's id.")]
"""Intake drops the space around an id, too."""
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
