"""The least that a team would write: one call on the SDK as it comes, with no checks and no log."""

import asyncio
import json
from functools import partial

import anthropic

from benchmarks.peer_scripts.laps import MODEL, QUESTIONS, serve

FIELDS = {"rationale": {"type": "string"}} | {name: {"type": "integer", "enum": [1, 2, 3, 4, 5]} for name in QUESTIONS}
SCHEMA: dict[str, object] = {
    "type": "object",
    "properties": FIELDS,
    "required": list(FIELDS),
    "additionalProperties": False,
}
SYSTEM = "Score the summary from 1 to 5 on each:\n" + "\n".join(f"{name}: {asks}" for name, asks in QUESTIONS.items())


async def judge(client: anthropic.AsyncAnthropic, source: str, summary: str) -> object:
    message = await client.messages.create(
        model=MODEL,
        max_tokens=1024,
        system=SYSTEM,
        messages=[{"role": "user", "content": f"Source:\n{source}\n\nSummary:\n{summary}"}],
        output_config={"format": {"type": "json_schema", "schema": SCHEMA}},
    )
    return json.loads(next(block.text for block in message.content if block.type == "text"))


if __name__ == "__main__":
    asyncio.run(serve(partial(judge, anthropic.AsyncAnthropic())))
