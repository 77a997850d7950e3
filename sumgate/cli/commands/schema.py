"""`sumgate schema`"""

import json
from typing import Annotated

import typer

from sumgate.agents.errors import BadSettings


def register(app: typer.Typer) -> None:
    app.command()(schema)


def schema(topic: Annotated[str, typer.Argument(help="articles, published, review or rejected.")]) -> None:
    """Print the JSON Schema of a public topic's events."""
    from sumgate.schemas.export import TOPICS, json_schema

    if topic not in TOPICS:
        raise BadSettings(f"{topic!r} is not one of {', '.join(TOPICS)}")
    print(json.dumps(json_schema(topic), indent=2))
