from sumgate.agents.prompts import closed_object
from sumgate.agents.protocols import Prompt

SCHEMA = closed_object({"score": {"type": "integer", "enum": [1, 2, 3, 4, 5]}})
ANSWER = '{"score": 5}'
LONG_RUBRIC = "Judge the summary against its source. " * 80


def prompt(user="The ferry closes in March.", system="Score it.", ask=1):
    return Prompt(system, user, SCHEMA, max_tokens=100, ask=ask)
