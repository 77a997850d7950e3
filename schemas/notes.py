"""Lecture notes as a draft: each item of a segment's four lists is a sentence."""

from collections.abc import Mapping
from typing import Any

from sumgate.schemas.source import Sentence

TEXT_FIELD = {"bullets": "claim", "definitions": "definition", "explanations": "point", "open_questions": "question"}
"""Each list, and the field in which its items keep their text."""

NOTE_FIELDS: dict[str, tuple[str, ...]] = {
    "term": (),
    "kind": tuple(TEXT_FIELD),
    "source_type": ("direct", "inferred", "background"),
    "confidence": ("high", "medium", "low"),
}
"""What a note has beyond text and evidence, with the allowed values where they are fixed."""


def note_sentence(text: str, evidence: tuple[str, ...], fields: Mapping[str, Any]) -> Sentence:
    """A definition's term and an item's remark join its text, so that the checks and the judge see it too."""
    extra = dict(fields)
    if extra.get("kind") == "definitions" and extra.get("term"):
        text = f"{extra['term']}: {text}"
    else:
        extra.pop("term", None)
    if extra.get("notes"):
        text = f"{text} ({extra['notes']})"
    return Sentence(text=text, evidence=evidence, background=extra.get("source_type") == "background", extra=extra)


def own_text(text: str, extra: Mapping[str, Any]) -> str:
    """The inverse of what `note_sentence` does to the text."""
    text = text.removeprefix(f"{extra['term']}: ") if "term" in extra else text
    return text.removesuffix(f" ({extra['notes']})") if extra.get("notes") else text


def note_flaws(sentence: Sentence, number: int) -> list[str]:
    flaws = [
        f"Item {number}: {name} must be one of {', '.join(allowed)}."
        for name, allowed in NOTE_FIELDS.items()
        if allowed and sentence.extra.get(name) not in allowed
    ]
    if sentence.extra.get("kind") == "definitions" and not sentence.extra.get("term"):
        flaws.append(f"Item {number}: a definition needs its term.")
    return flaws
