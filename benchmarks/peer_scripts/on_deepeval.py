# mypy: disable-error-code="import-not-found"
"""DeepEval: G-Eval for each dimension, with its steps given so that no call goes on writing them."""

import asyncio

import anthropic
from deepeval.metrics import GEval
from deepeval.models import AnthropicModel
from deepeval.test_case import LLMTestCase, SingleTurnParams

from benchmarks.peer_scripts.laps import MODEL, QUESTIONS, serve

model = AnthropicModel(model=MODEL)
# Left alone it builds a client, and a TLS context, for every call.
client = anthropic.AsyncAnthropic()
model.load_model = lambda async_mode=False: client
SHOWN = [SingleTurnParams.INPUT, SingleTurnParams.ACTUAL_OUTPUT]


async def judge(source: str, summary: str) -> object:
    case = LLMTestCase(input=source, actual_output=summary)
    # A metric keeps its result on itself, so concurrent cases cannot share one.
    metrics = [GEval(name, SHOWN, evaluation_steps=[asks], model=model) for name, asks in QUESTIONS.items()]
    return await asyncio.gather(*(metric.a_measure(case, _show_indicator=False) for metric in metrics))


if __name__ == "__main__":
    asyncio.run(serve(judge))
