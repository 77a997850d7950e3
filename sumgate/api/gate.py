"""The gate as an object: open once, then judge or summarize any number of times, concurrently."""

import asyncio
from collections import deque
from collections.abc import Mapping
from contextlib import AsyncExitStack
from datetime import date
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from sumgate.adapters.readers import ReadOptions, read_record
from sumgate.adapters.readers.pairs import read_pair
from sumgate.agents.errors import BadSettings, SkipArticle
from sumgate.agents.examiner import Examination
from sumgate.agents.pipeline import Pipeline
from sumgate.agents.source import draft_from_text, source_of
from sumgate.assembly import make_desk, open_pipeline
from sumgate.schemas.article import Article
from sumgate.schemas.base import Frozen, utcnow
from sumgate.schemas.events import Published, Rejected, Review
from sumgate.schemas.journal import Status
from sumgate.schemas.messages import Assignment, DeskMessage
from sumgate.schemas.verdict import Attempt, CitedSentence, Finding, Score, Usage
from sumgate.settings import Settings, load

ArticleLike = str | Mapping[str, Any] | Article
"""A body, or an article's fields."""
_AS_GIVEN = ReadOptions()


class Judgement(Frozen):
    passed: bool
    scores: dict[str, Score] | None = None
    """None, like `composite`, when there is no verdict; `error` then says why."""
    composite: float | None = None
    rationale: str = ""
    sentences: tuple[CitedSentence, ...] = ()
    findings: tuple[Finding, ...] = ()
    feedback: str = ""
    error: str | None = None
    model_judge: str | None = None
    rubric_version: str | None = None
    usage: Usage = Field(default_factory=Usage)


class Outcome(Frozen):
    status: Status
    """`published`, `held`, `rejected` or `embargoed`; for a notice, `withheld` or `canceled`."""
    summary: str | None = None
    """Set only when it may be published now. A held draft is in `attempts`."""
    scores: dict[str, Score] | None = None
    composite: float | None = None
    rationale: str = ""
    reason: str = ""
    feedback: str = ""
    attempts: tuple[Attempt, ...] = ()
    event: Published | Review | Rejected | None = None

    @property
    def passed(self) -> bool:
        return self.summary is not None


class Gate:
    """`async with Gate(local=True) as gate: ...`. Keywords override the `SUMGATE_*` variables of the same names."""

    def __init__(self, **settings: Any) -> None:
        if unknown := settings.keys() - Settings.model_fields.keys():
            raise BadSettings(f"there is no setting called {', '.join(sorted(unknown))}")
        given = {name: str(value) if isinstance(value, Path) else value for name, value in settings.items()}
        switched_off = {name: False for name in ("local", "second_opinion") if given.get(name) is False}
        self.settings = load(Settings, **given).model_copy(update=switched_off)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._stack = AsyncExitStack()
        self._opening = asyncio.Lock()
        self._pipelines: dict[bool, Pipeline] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        self._pipelines.clear()
        self._loop, self._opening = None, asyncio.Lock()
        await self._stack.aclose()

    async def pipeline(self, *, judge_only: bool) -> Pipeline:
        """Opened on first use, so that judging needs no summarizer."""
        loop = asyncio.get_running_loop()
        if self._loop not in (None, loop):
            raise RuntimeError("this Gate is open in another event loop: use `async with Gate() as gate` in each")
        self._loop = loop
        if judge_only not in self._pipelines:
            async with self._opening:
                if judge_only not in self._pipelines:
                    opener = open_pipeline(self.settings, judge_only=judge_only)
                    self._pipelines[judge_only] = await self._stack.enter_async_context(opener)
        return self._pipelines[judge_only]

    async def judge_summary(
        self,
        source: str,
        summary: str,
        *,
        title: str | None = None,
        published_at: date | str | None = None,
        language: str | None = None,
        feed: str | None = None,
    ) -> Judgement:
        """The judge is always asked; the checks' findings affect only `passed`. Raises ValueError for bad input."""
        facts = {"title": title, "published_at": published_at, "language": language, "feed": feed}
        return await self.judge_row({"source": source, "summary": summary, **facts})

    async def judge_row(self, fields: Mapping[str, Any], options: ReadOptions = _AS_GIVEN) -> Judgement:
        """`judge_summary` for a row of a file, whose other columns are ignored."""
        pipeline = await self.pipeline(judge_only=True)
        try:
            article, summary = read_pair(fields, options)
            rubric, source = pipeline.rubrics.for_article(article), source_of(article)
            found = await pipeline.examiner.examine(source, draft_from_text(summary, source), rubric, always_judge=True)
        except SkipArticle as skip:
            raise ValueError(str(skip)) from None
        return _judgement(found, pipeline.judge.id, rubric.version)

    async def summarize_with_eval(self, article: ArticleLike) -> Outcome:
        """Take one article through intake, the desk and the loop. Nothing is stored."""
        if not isinstance(article, str | Mapping | Article):
            raise TypeError(f"an article is a body, a dict or an Article, not {type(article).__name__}")
        pipeline = await self.pipeline(judge_only=False)
        desk, story = make_desk(self.settings), None
        record = {"body": article} if isinstance(article, str) else article
        inbox: deque[DeskMessage] = deque([read_record(record, "api", utcnow())])
        attempts: list[Attempt] = []
        event: Published | Review | Rejected | None = None
        while inbox:
            step = desk.take(story, inbox.popleft(), utcnow())
            story = step.story
            for output in step.out:
                if isinstance(output, Assignment):
                    inbox.append(await pipeline.work(output))
                elif isinstance(output, Attempt):
                    attempts.append(output)
                elif isinstance(output, Published | Review | Rejected):
                    event = output
        return _outcome(story.status if story else None, tuple(attempts), event)


def _judgement(found: Examination, model: str, rubric_version: str) -> Judgement:
    verdict = found.verdict
    return Judgement(
        passed=bool(found.passed),
        scores=verdict.scores if verdict else None,
        composite=found.composite,
        rationale=verdict.rationale if verdict else "",
        sentences=found.sentences,
        findings=found.findings,
        feedback=found.feedback,
        error=None if verdict else found.problem or found.feedback,
        model_judge=model,
        rubric_version=rubric_version,
        usage=found.usage,
    )


def _outcome(
    status: Status | None, attempts: tuple[Attempt, ...], event: Published | Review | Rejected | None
) -> Outcome:
    if isinstance(event, Rejected):
        return Outcome(status="rejected", reason=event.reason, feedback=event.detail, attempts=attempts, event=event)
    shown = {"scores", "composite", "rationale", "reason", "feedback"}
    return Outcome(
        status=status or "rejected",
        summary=event.summary if isinstance(event, Published) else None,
        attempts=attempts,
        event=event,
        **attempts[-1].model_dump(include=shown) if attempts else {},
    )
