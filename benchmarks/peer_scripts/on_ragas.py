# mypy: disable-error-code="import-not-found"
"""Ragas: its own metrics for faithfulness and for summaries, and a rubric for neutrality."""

import asyncio
import os

import openai
from ragas.llms import llm_factory
from ragas.metrics.collections import DomainSpecificRubrics, Faithfulness, SummaryScore

from benchmarks.peer_scripts.laps import MODEL, QUESTIONS, serve

# It passes `temperature`, which Claude's API no longer takes, so it goes by chat completions.
client = openai.AsyncOpenAI(base_url=f"{os.environ['ANTHROPIC_BASE_URL']}/v1", api_key=os.environ["ANTHROPIC_API_KEY"])
llm = llm_factory(MODEL, client=client)
faithfulness, coverage = Faithfulness(llm), SummaryScore(llm)
asks = QUESTIONS["neutrality"]
neutrality = DomainSpecificRubrics(llm, {"score1_description": f"{asks} No.", "score5_description": f"{asks} Yes."})


async def judge(source: str, summary: str) -> object:
    return await asyncio.gather(
        faithfulness.ascore("Summarize the article.", summary, [source]),
        coverage.ascore([source], summary),
        neutrality.ascore(user_input=source, response=summary),
    )


if __name__ == "__main__":
    asyncio.run(serve(judge))
