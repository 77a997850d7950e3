"""Plain functions over gates that stay open, so that each call reuses connections and the learnt rate limit."""

import asyncio
import atexit
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from datetime import date
from typing import Any, TypeVar

from sumgate.api.event_loop import new_event_loop
from sumgate.api.gate import ArticleLike, Gate, Judgement, Outcome

_Result = TypeVar("_Result")
_FIRST_CALL = threading.Lock()


def judge_summary(
    source: str,
    summary: str,
    *,
    title: str | None = None,
    published_at: date | str | None = None,
    language: str | None = None,
    feed: str | None = None,
    **settings: Any,
) -> Judgement:
    """Judge one summary. `settings` override the `SUMGATE_*` variables: `local=True`, `rubric="news-factcheck"`."""
    facts: dict[str, Any] = {"title": title, "published_at": published_at, "language": language, "feed": feed}
    return _submit(settings, lambda gate: gate.judge_summary(source, summary, **facts)).result()


async def judge_summary_async(
    source: str,
    summary: str,
    *,
    title: str | None = None,
    published_at: date | str | None = None,
    language: str | None = None,
    feed: str | None = None,
    **settings: Any,
) -> Judgement:
    facts: dict[str, Any] = {"title": title, "published_at": published_at, "language": language, "feed": feed}
    return await asyncio.wrap_future(_submit(settings, lambda gate: gate.judge_summary(source, summary, **facts)))


def summarize_with_eval(article: ArticleLike, **settings: Any) -> Outcome:
    """Write a summary, judge it and revise it until it passes or is held."""
    return _submit(settings, lambda gate: gate.summarize_with_eval(article)).result()


async def summarize_with_eval_async(article: ArticleLike, **settings: Any) -> Outcome:
    return await asyncio.wrap_future(_submit(settings, lambda gate: gate.summarize_with_eval(article)))


class _Backroom:
    """A loop on a thread of its own, which works under the caller's loop, in a notebook, or with none."""

    def __init__(self) -> None:
        self.loop = new_event_loop()
        self.gates: dict[object, Gate] = {}
        threading.Thread(target=self.loop.run_forever, name="sumgate", daemon=True).start()
        atexit.register(self._close, os.getpid())

    async def use(self, key: object, settings: dict[str, Any], job: Callable[[Gate], Awaitable[_Result]]) -> _Result:
        if key not in self.gates:
            self.gates[key] = Gate(**settings)
        return await job(self.gates[key])

    def _close(self, owner: int) -> None:
        if owner == os.getpid():
            for gate in list(self.gates.values()):
                asyncio.run_coroutine_threadsafe(gate.aclose(), self.loop).result()


_rooms: list[_Backroom] = []
# A fork inherits the room but not its thread.
os.register_at_fork(after_in_child=_rooms.clear)


def _backroom() -> _Backroom:
    if not _rooms:
        with _FIRST_CALL:
            _rooms[:] = _rooms or [_Backroom()]
    return _rooms[0]


def _submit(settings: dict[str, Any], job: Callable[[Gate], Awaitable[_Result]]) -> Future[_Result]:
    variables = tuple((name, os.environ[name]) for name in os.environ if name.startswith(("SUMGATE_", "ANTHROPIC_")))
    room = _backroom()
    return asyncio.run_coroutine_threadsafe(room.use((variables, repr(settings)), settings, job), room.loop)
