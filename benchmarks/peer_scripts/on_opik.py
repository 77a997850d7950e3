# mypy: disable-error-code="import-not-found"
"""Opik: G-Eval for each dimension, untracked."""

import asyncio

from opik.evaluation.metrics import GEval

from benchmarks.peer_scripts.laps import MODEL, QUESTIONS, serve

metrics = [
    GEval("You judge a summary of a news article.", asks, model=f"anthropic/{MODEL}", name=name, track=False)
    for name, asks in QUESTIONS.items()
]


async def judge(source: str, summary: str) -> object:
    return await asyncio.gather(*(metric.ascore(f"Source:\n{source}\n\nSummary:\n{summary}") for metric in metrics))


if __name__ == "__main__":
    asyncio.run(serve(judge))
