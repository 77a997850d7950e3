"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_OUT = Path("sumgate-out")

Local = Annotated[bool, typer.Option("--local", help="Use the local models: no key, English only.")]
RubricName = Annotated[
    str | None,
    typer.Option("--rubric", metavar="NAME_OR_FILE", help="A built-in rubric's name, or a YAML file."),
]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", file_okay=False, help="The folder of results.")]
