"""The assignments that are with the models just now, and what they have finished since the last commit."""

import asyncio
from dataclasses import dataclass, field

from sumgate.adapters.providers.urgency import URGENT
from sumgate.agents.pipeline import Pipeline
from sumgate.batch.copies import Original, decide_as, original_from
from sumgate.batch.queue import Waiting
from sumgate.schemas.messages import Decision, Drafted


@dataclass(slots=True)
class Finished:
    drafts: dict[str, Drafted] = field(default_factory=dict)
    """By ticket: written, and not judged yet."""
    decisions: list[Decision] = field(default_factory=list)
    originals: list[Original] = field(default_factory=list)


class Shift:
    def __init__(self, pipeline: Pipeline) -> None:
        self.tasks: set[asyncio.Task[None]] = set()
        self.characters = 0
        """Of the articles in flight."""
        self.stop: Exception | None = None
        """The first fault. What is unfinished stays in the queue."""
        self.news = asyncio.Event()
        self._pipeline = pipeline
        self._finished = Finished()
        self._leaders: dict[str, asyncio.Future[Original | None]] = {}

    def start(self, waiting: Waiting, key: str, stored: Original | None) -> None:
        size = len(waiting.assignment.article.body)

        def end(task: asyncio.Task[None]) -> None:
            self.tasks.discard(task)
            self.characters -= size
            self.news.set()

        task = asyncio.create_task(self._guarded(waiting, key, stored))
        task.add_done_callback(end)
        self.tasks.add(task)
        self.characters += size

    def collect(self) -> Finished:
        """The caller commits the result before it starts any more, so a later copy finds its original stored."""
        finished, self._finished = self._finished, Finished()
        self._leaders = {key: leader for key, leader in self._leaders.items() if not leader.done()}
        self.news.clear()
        return finished

    async def dismiss(self) -> None:
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)

    async def _guarded(self, waiting: Waiting, key: str, stored: Original | None) -> None:
        try:
            await self._work(waiting, key, stored)
        except Exception as fault:
            self.stop = self.stop or fault

    async def _work(self, waiting: Waiting, key: str, original: Original | None) -> None:
        if not waiting.fresh:
            if original is None and key in self._leaders:
                original = await asyncio.shield(self._leaders[key])
            if original and (copy := decide_as(original, waiting.assignment, self._pipeline)):
                self._finished.decisions.append(copy)
                return

        leader: asyncio.Future[Original | None] = asyncio.get_running_loop().create_future()
        self._leaders.setdefault(key, leader)
        original = None
        try:
            if decision := await self._ask_the_models(waiting):
                self._finished.decisions.append(decision)
                if original := original_from(key, decision):
                    self._finished.originals.append(original)
        finally:
            leader.set_result(original)

    async def _ask_the_models(self, waiting: Waiting) -> Decision | None:
        """None if the run is ending. A paused pipeline would wait for tomorrow."""
        pipeline, ticket = self._pipeline, waiting.assignment.ticket
        if self.stop or pipeline.paused:
            return None
        URGENT.set(bool(waiting.assignment.earlier))
        drafted: Drafted | Decision | None = waiting.drafted
        # Under new settings, the model that wrote the stored draft could be its judge.
        if waiting.drafted is None or pipeline.writer is None or waiting.drafted.model_sum != pipeline.writer.id:
            drafted = await pipeline.draft(waiting.assignment)
        if not isinstance(drafted, Drafted):
            return drafted
        if drafted is not waiting.drafted and drafted.usage.calls:
            self._finished.drafts[ticket] = drafted
        if self.stop or pipeline.paused:
            return None
        decision = await pipeline.decide(drafted)
        self._finished.drafts.pop(ticket, None)
        return decision
