"""Syndicated copy: the same text under several ids is summarized and judged once."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from sumgate.adapters.store.rows import attempt_from, figures_from
from sumgate.adapters.store.statements import chunks, put
from sumgate.adapters.store.tables import eval_log, run_copies
from sumgate.agents.checks import run_checks
from sumgate.agents.pipeline import Pipeline
from sumgate.agents.source import source_of
from sumgate.schemas.base import digest, utcnow
from sumgate.schemas.messages import Assignment, Decision
from sumgate.schemas.outlook import judge_version
from sumgate.schemas.source import TITLE_ID
from sumgate.schemas.verdict import Attempt, Usage

_ORIGINALS = (
    select(run_copies.c.key, run_copies.c.title_hash, eval_log)
    .join_from(run_copies, eval_log, eval_log.c.id == run_copies.c.attempt_id)
    .where(run_copies.c.key.in_(bindparam("keys", expanding=True)))
)


@dataclass(frozen=True, slots=True)
class Original:
    key: str
    attempt: Attempt
    title_hash: str


def copy_key(assignment: Assignment, pipeline: Pipeline) -> str:
    """Equal for assignments that ask the same models the same thing, the headline aside."""
    article = assignment.article
    return digest(
        article.body,
        str(article.published_at)[:10],
        (article.language, article.draft, article.draft_model, article.draft_prompt, article.units, article.context),
        (assignment.attempt, assignment.note, [(tried.summary, tried.feedback) for tried in assignment.earlier]),
        pipeline.rubrics.for_article(article).version,
        pipeline.writer and pipeline.writer.id,
        pipeline.judge.id,
    )


def original_from(key: str, decision: Decision) -> Original | None:
    """A verdict is worth copying. A fault, such as an unreadable reply, is not."""
    attempt = decision.attempt
    if attempt.passed is None or attempt.decision not in ("publish", "revise", "hold"):
        return None
    return Original(key, attempt, digest(decision.assignment.article.title))


def find_originals(connection: Connection, keys: Iterable[str]) -> dict[str, Original]:
    return {
        row.key: Original(row.key, attempt_from(row), row.title_hash)
        for some in chunks(keys)
        for row in connection.execute(_ORIGINALS, {"keys": some})
    }


def keep_originals(connection: Connection, originals: Collection[Original]) -> None:
    rows = [{"key": one.key, "attempt_id": one.attempt.id, "title_hash": one.title_hash} for one in originals]
    put(connection, run_copies, rows, "replace")


def forget_originals(connection: Connection, article_id: str) -> None:
    """A summary that a person has overruled answers for no later copy, whichever id it was overruled under."""
    own = connection.scalars(select(eval_log.c.figures).where(eval_log.c.article_id == article_id))
    stories = {figures_from(figures).copy_of or article_id for figures in own}
    attempts = select(eval_log.c.id).where(eval_log.c.article_id.in_(stories))
    connection.execute(run_copies.delete().where(run_copies.c.attempt_id.in_(attempts)))


def decide_as(original: Original, assignment: Assignment, pipeline: Pipeline) -> Decision | None:
    """The original's draft and verdict for this assignment, or None if they do not hold for it."""
    attempt, article, now = original.attempt, assignment.article, utcnow()
    if attempt.article_id == assignment.article_id or (assignment.stale_at and assignment.stale_at <= now):
        return None
    if attempt.passed and attempt.scores is None and not _still_spared(attempt, assignment, pipeline):
        return None
    if original.title_hash != digest(article.title) and not _stands_without_title(attempt, assignment, pipeline):
        return None
    own = {
        "id": assignment.ticket,
        "article_id": assignment.article_id,
        "feed": article.feed,
        "revision": assignment.revision,
        "round": assignment.round,
        "created_at": now,
        "copy_of": attempt.article_id,
        # It cost nothing, and it is no new evidence of a feed's quality.
        "in_sample": False,
        "usage_sum": Usage(),
        "usage_judge": Usage(),
        "unreadable_verdicts": 0,
        "disagreement": None,
    }
    return Decision(article_id=assignment.article_id, assignment=assignment, attempt=attempt.model_copy(update=own))


def _still_spared(attempt: Attempt, assignment: Assignment, pipeline: Pipeline) -> bool:
    """A pass on the checks alone was allowed by sampling, and by the record that one feed had at the time."""
    if pipeline.sample_rate >= 1 or attempt.feed != assignment.article.feed:
        return False
    feed = pipeline.outlook.feeds.get(judge_version(attempt.model_judge, attempt.judging_version), {}).get(attempt.feed)
    return feed is not None and not (feed.drifting or feed.warming_up)


def _stands_without_title(attempt: Attempt, assignment: Assignment, pipeline: Pipeline) -> bool:
    """Outlets write their own headlines, and a headline is evidence."""
    if any(unit.id == TITLE_ID for sentence in attempt.sentences for unit in sentence.evidence):
        return False
    article = assignment.article
    findings = run_checks(source_of(article), attempt.draft, pipeline.rubrics.for_article(article))
    return set(findings) <= set(attempt.findings)
