"""The desk's rules for input: duplicates, corrections, kills and refusals."""

from datetime import UTC, datetime, time, timedelta

from sumgate.agents.desk.sitting import Sitting, remember
from sumgate.agents.intake import encode_article, keep_original
from sumgate.schemas.article import Article
from sumgate.schemas.base import digest
from sumgate.schemas.events import Rejected
from sumgate.schemas.messages import Arrival, Refusal
from sumgate.schemas.story import Story

REJECTED_BY_EDITOR = "rejected_by_editor"
OUTDATED = "outdated"
FINAL = ("canceled", "taken_down")
_STILL_WITHHELD = (
    "the story is withheld, and this may be the very version that the notice was about; "
    "to lift the notice, send the story with a higher revision"
)
_LAST_TIME_ZONE = timedelta(hours=12)


def take_notice(sitting: Sitting, notice: Article) -> None:
    story = sitting.story
    if story.status in FINAL:
        return
    named = notice.revision
    if notice.status == "withheld" and named is not None and named < sitting.revision:
        return
    if story.status is None:
        sitting.set(feed=notice.feed, embargo=notice.embargo)
    if named is not None and (story.revision is None or named > story.revision):
        sitting.set(revision=named, inferred=False, round=0, source_hash="", said_usable=False, drafts=())
    if notice.body and not sitting.story.source_hash:
        _adopt(sitting, notice, 1 if sitting.story.revision is None else sitting.revision)
    if notice.status != story.status:
        sitting.withdraw("canceled" if notice.status == "canceled" else "withheld")


def take_article(sitting: Sitting, arrival: Arrival, max_age: timedelta | None) -> None:
    story, article = sitting.story, arrival.article
    revision = _revision_of(story, article)
    if revision is None and story.status == "rejected" and _precedes_the_gap(story, article):
        # It may be a stray copy, or what was rejected may have been this very text, damaged. Only the sender knows.
        detail = (
            "this is the story's text from before a correction that was rejected; "
            f"if there was no correction, send it with revision {story.revision}"
        )
        sitting.out.append(rejection(sitting, article, OUTDATED, detail, arrival.message_id, arrival))
    if story.status in FINAL or revision is None or revision < sitting.revision:
        return
    higher = story.revision is not None and revision > story.revision
    if higher or not story.source_hash:
        _adopt(sitting, article, revision)
        # A notice that came before its story still applies to it.
        opens = higher or story.status != "withheld" or (bool(story.bodies) and _lifts(story, arrival, new=True))
    elif article.source_hash != story.source_hash:
        detail = f"revision {revision} is already known with another body; send a correction with a higher revision"
        sitting.out.append(rejection(sitting, article, "revision_conflict", detail, arrival.message_id, arrival))
        return
    else:
        _extend_embargo(sitting, article.embargo)
        opens = _lifts(story, arrival, new=False) if story.status == "withheld" else _reopens(story, arrival)
    if not opens:
        if story.status == "withheld" and article.status == "usable" and not arrival.replay:
            sitting.out.append(rejection(sitting, article, "withheld", _STILL_WITHHELD, arrival.message_id, arrival))
        return
    sitting.set(drafts=remember(sitting.story.drafts, _draft_name(article)))
    sitting.open_round(article, arrival.received_at)
    stale_at = None if max_age is None or arrival.replay else _dated(arrival, correction=higher) + max_age
    if stale_at is not None and sitting.now > stale_at:
        sitting.out.append(rejection(sitting, article, "stale", stale_detail(stale_at), arrival.message_id, arrival))
        sitting.reject("stale")
    else:
        sitting.assign(article, stale_at=stale_at)


def take_refusal(sitting: Sitting, refusal: Refusal) -> None:
    story, rejected = sitting.story, refusal.rejected
    erased = story.status == "taken_down"
    sitting.out.append(rejected.model_copy(update={"original": None}) if erased else rejected)
    if rejected.article_id is None or story.status in (*FINAL, "withheld"):
        return
    revision = rejected.revision
    if revision is None:
        # Without a number, only a body that is new makes a correction.
        if rejected.reason == "empty" or refusal.source_hash in (*story.bodies, *story.refused_bodies):
            return
        sitting.set(refused_bodies=remember(story.refused_bodies, refusal.source_hash))
        if story.revision is None:
            return
        revision = story.revision + bool(story.source_hash)
    if story.revision is None or revision > story.revision:
        sitting.set(revision=revision, round=0, source_hash="", attempt_id=None, feed=rejected.feed or story.feed)
        sitting.reject(rejected.reason)


def rejection(
    sitting: Sitting, article: Article, reason: str, detail: str, cause: str, arrival: Arrival | None = None
) -> Rejected:
    original, encoding = keep_original(encode_article(article))
    return Rejected(
        event_id=digest("rejected", cause),
        article_id=article.id,
        revision=sitting.revision,
        feed=article.feed,
        reason=reason,
        detail=detail,
        place=arrival.place if arrival else "",
        line=arrival.line if arrival else None,
        original=original,
        original_encoding=encoding,
        created_at=sitting.now,
    )


def stale_detail(stale_at: datetime) -> str:
    return f"it passed the maximum age at {stale_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _revision_of(story: Story, article: Article) -> int | None:
    """None for a body that has since been corrected."""
    seen = article.source_hash in story.bodies
    if article.revision is not None:
        # A number that the desk chose itself must not block the sender's.
        taken = article.revision == story.revision and story.inferred and bool(story.source_hash) and not seen
        return article.revision + taken
    if article.source_hash == story.source_hash:
        return story.revision
    if seen:
        return story.revision if story.status == "withheld" and _precedes_the_gap(story, article) else None
    return 1 if story.revision is None else story.revision + bool(story.source_hash)


def _precedes_the_gap(story: Story, article: Article) -> bool:
    """Whether this is the last body before a revision that only a notice or a refusal has named."""
    return not story.source_hash and article.source_hash == story.bodies[-1]


def _adopt(sitting: Sitting, article: Article, revision: int) -> None:
    sitting.set(
        revision=revision,
        round=0,
        inferred=revision != article.revision,
        source_hash=article.source_hash,
        bodies=remember(sitting.story.bodies, article.source_hash),
        drafts=(),
        said_usable=article.status == "usable",
        feed=article.feed,
        # A correction that forgets the embargo must not break it.
        embargo=article.embargo or (sitting.story.embargo if sitting.under_embargo else None),
    )


def _lifts(story: Story, arrival: Arrival, *, new: bool) -> bool:
    """Whether the withheld revision itself comes as a lifting, and not as a late or stray copy."""
    article = arrival.article
    could_be_a_copy = article.revision is not None and (new or story.said_usable)
    return article.status == "usable" and not could_be_a_copy and not arrival.replay


def _reopens(story: Story, arrival: Arrival) -> bool:
    """Whether the current revision, sent again, is more than a duplicate."""
    article = arrival.article
    set_aside = story.status == "rejected" and story.reason != REJECTED_BY_EDITOR
    new_draft = article.draft is not None and _draft_name(article) not in story.drafts
    return arrival.replay or set_aside or new_draft


def _extend_embargo(sitting: Sitting, embargo: datetime | None) -> None:
    """Within a revision an embargo only lengthens, or a stray copy could release the story early."""
    if embargo is not None and (sitting.story.embargo is None or embargo > sitting.story.embargo):
        sitting.set(embargo=embargo)
        if sitting.story.status == "embargoed":
            sitting.stand("embargoed")


def _draft_name(article: Article) -> str:
    draft = article.draft
    return "" if draft is None else digest(draft if isinstance(draft, str) else draft.model_dump_json())


def _dated(arrival: Arrival, *, correction: bool) -> datetime:
    """When the story's age starts. A date with no time or zone is read as late as it could be."""
    article = arrival.article
    start = arrival.received_at
    # A correction to last week's story is today's news.
    if (published := article.published_at) is not None and not correction:
        if not isinstance(published, datetime):
            published = datetime.combine(published, time.max)
        if published.tzinfo is not None:
            start = min(start, published)
        elif (as_utc := published.replace(tzinfo=UTC)) < start - _LAST_TIME_ZONE:
            start = as_utc + _LAST_TIME_ZONE
    if article.embargo is not None:
        # Capped, since adding the age to a year-9999 embargo would overflow.
        start = max(start, min(article.embargo, arrival.received_at + timedelta(days=3650)))
    return start
