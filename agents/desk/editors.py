"""The desk's rules for what people ask of it."""

from sumgate.agents.desk.arrivals import REJECTED_BY_EDITOR
from sumgate.agents.desk.sitting import Sitting
from sumgate.agents.desk.upsert import upsert
from sumgate.schemas.journal import ActionRecord
from sumgate.schemas.messages import ReviewAction, Takedown
from sumgate.schemas.story import Story

_NOW = {
    "working": "a newer version of it is being summarized",
    "held": "it is held with another draft",
    "embargoed": "it is approved and waits for its embargo",
    "published": "it is published",
    "rejected": "it is rejected",
    "retracted": "it is retracted",
    "withheld": "it is withheld",
    "canceled": "it is canceled",
    "taken_down": "it is taken down",
}


def take_action(sitting: Sitting, action: ReviewAction) -> None:
    if sitting.story.status is None and action.action in ("correct", "retract"):
        _recall(sitting, action)
    refusal = _refusal(sitting.story, action)
    revision = sitting.revision
    if not refusal:
        _carry_out(sitting, action)
    sitting.out.append(
        ActionRecord(
            id=action.message_id,
            article_id=action.article_id,
            revision=revision,
            action=action.action,
            editor=action.editor,
            note=action.note,
            attempt_id=action.attempt.id if action.attempt else None,
            edit=" ".join(sentence.text for sentence in action.edit) if action.edit else None,
            fault=action.fault,
            accepted=not refusal,
            refusal=refusal,
            created_at=sitting.now,
        )
    )


def take_takedown(sitting: Sitting, takedown: Takedown) -> None:
    if sitting.story.status != "taken_down":
        sitting.withdraw("taken_down")
    sitting.out.append(
        ActionRecord(
            id=takedown.message_id,
            article_id=takedown.article_id,
            revision=sitting.revision,
            action="purge" if takedown.purge else "takedown",
            editor=takedown.editor,
            note=takedown.note,
            accepted=True,
            created_at=sitting.now,
        )
    )


def _recall(sitting: Sitting, action: ReviewAction) -> None:
    """A summary stays on show after the desk has forgotten its story, and may still need mending."""
    article = action.article
    revision = action.attempt.revision if action.attempt else article.revision or 1
    sitting.set(
        status="published",
        version=action.version,
        feed=article.feed,
        revision=revision,
        round=action.attempt.round if action.attempt else 1,
        attempt_id=action.attempt.id if action.attempt else None,
        source_hash=article.source_hash,
        bodies=(article.source_hash,),
        shown="summary",
        shown_revision=revision,
    )


def _refusal(story: Story, action: ReviewAction) -> str:
    if story.status is None:
        return "The desk does not know this story."
    if action.version != story.version:
        return f"The story has changed since you opened it: {_NOW[story.status]}."
    if action.action == "retract":
        return "" if story.shown == "summary" else "No summary of this story is published."
    needed = "published" if action.action == "correct" else "held"
    if story.status != needed:
        return f"Only a {needed} story allows that, and {_NOW[story.status]}."
    if action.article.source_hash != story.source_hash:
        return "That is not the story's current revision."
    if action.action in ("approve", "correct"):
        unedited = action.attempt.sentences if action.attempt and action.action == "approve" else ()
        sentences = unedited if action.edit is None else action.edit
        if not any(sentence.text.strip() for sentence in sentences):
            return "There is no summary to publish. Write one first."
    return ""


def _carry_out(sitting: Sitting, action: ReviewAction) -> None:
    story = sitting.story
    match action.action:
        case "approve" | "correct":
            sitting.publish(upsert(sitting, action.article, action.attempt, "reviewer", action.edit))
        case "reject":
            sitting.reject(REJECTED_BY_EDITOR)
        case "send_back":
            sitting.open_round(action.article, sitting.now)
            earlier = (action.attempt,) if action.attempt and action.attempt.sentences else ()
            sitting.assign(action.article, earlier=earlier, note=action.note)
        case "retract":
            # A correction that is still in hand goes on; only the summary on show is pulled.
            status = "retracted" if story.status in ("published", None) else story.status
            sitting.stand(status, story.reason, event=sitting.retract("retracted_by_editor"))
