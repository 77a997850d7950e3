"""`sumgate review`."""

from enum import StrEnum
from typing import Annotated

import typer

from sumgate.cli.where import Folder


class Use(StrEnum):
    GOLDEN = "golden"
    CALIBRATE = "calibrate"


def register(app: typer.Typer) -> None:
    app.command()(review)
    app.command()(labels)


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
        if problem := door.catch_up():
            typer.echo(f"The second database is behind the folder until the next run: {problem}", err=True)


def labels(
    use: Annotated[Use, typer.Argument(metavar="golden|calibrate", help="The command that will read them.")],
    out: Folder = None,
) -> None:
    """Print editors' decisions as JSON Lines: golden cases, or labelled rows to calibrate on."""
    import json

    from sumgate.cli.desk_door import open_database
    from sumgate.review.labels import read_labels

    count = 0
    with open_database(out) as store:
        for label in read_labels(store):
            print(json.dumps(label.golden_case() if use is Use.GOLDEN else label.calibration_row()))
            count += 1
    typer.echo(f"Labelled summaries: {count:,}", err=True)
