import json

from typer.testing import CliRunner

from sumgate.cli.main import app


def sumgate(*arguments):
    """The command's result, in this process. `BadSettings` and `StopWork` are raised as they are."""
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def story(number):
    return (
        f"The council of Tessel Harbour voted on Monday to close ferry route {number} in March. "
        "Officials said that the repairs would cost more than the town can raise. "
        "A bus will serve the island villages until a new boat is found."
    )
