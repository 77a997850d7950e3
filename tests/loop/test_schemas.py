import json
from pathlib import Path

import pytest

from sumgate.schemas.export import TOPICS, json_schema

EXPORTED = Path(__file__).parents[2] / "docs" / "schemas"


@pytest.mark.parametrize("topic", TOPICS)
def test_the_exported_schema_is_current(topic):
    exported = json.loads((EXPORTED / f"{topic}.json").read_text())
    assert exported == json_schema(topic), f"run: sumgate schema {topic} > docs/schemas/{topic}.json"
