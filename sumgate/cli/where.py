"""The option of commands that work on a run's folder or on a deployment."""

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
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
