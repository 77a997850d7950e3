# mypy: disable-error-code="import-not-found"
"""Phoenix: a classifier for each dimension."""

import asyncio

from phoenix.evals import LLM, create_classifier

from benchmarks.peer_scripts.laps import MODEL, QUESTIONS, serve

# Its own limiter starts at five calls a second.
llm = LLM(provider="anthropic", model=MODEL, initial_per_second_request_rate=100_000)
TEMPLATE = "Score from 1 to 5.\n\nSource:\n{source}\n\nSummary:\n{summary}"
LEVELS = {str(level): level for level in range(5, 0, -1)}
classifiers = [
    create_classifier(name=name, prompt_template=f"{asks} {TEMPLATE}", llm=llm, choices=LEVELS)
    for name, asks in QUESTIONS.items()
]


async def judge(source: str, summary: str) -> object:
    row = {"source": source, "summary": summary}
    return await asyncio.gather(*(classifier.async_evaluate(row) for classifier in classifiers))


if __name__ == "__main__":
    asyncio.run(serve(judge))
