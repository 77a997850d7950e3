"""`sumgate review`."""

from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[
    Path | None,
    typer.Option("--out", metavar="DIR", file_okay=False, help="A run's folder. Leave it out for a Kafka deployment."),
]


def register(app: typer.Typer) -> None:
    app.command()(review)


def review(
    out: Folder = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8765,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Serve the page where editors clear held summaries. Prints the address that signs you in."""
    from sumgate.cli.desk_door import open_door
    from sumgate.review.app import create_app
    from sumgate.review.options import ReviewOptions
    from sumgate.review.server import serve
    from sumgate.settings import Environment, load

    class ReviewSettings(Environment, ReviewOptions):
        pass

    options = load(ReviewSettings)
    with open_door(out) as door:
        app = create_app(door.store, door.send, options, folder=door.folder is not None, host=host)
        serve(app, options, host, port)
