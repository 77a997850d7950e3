"""A lecture's segments as articles, and its notes as drafts."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, JsonValue, ValidationError

from sumgate.schemas.article import Article
from sumgate.schemas.base import Frozen, digest
from sumgate.schemas.notes import TEXT_FIELD, note_flaws, note_sentence
from sumgate.schemas.source import Draft, Sentence, Unit

FEED = "lectures"
_NULL_IS_EMPTY = BeforeValidator(lambda value: () if value is None else value)


class _Unit(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False)

    unit_id: str
    text: str | None = None
    start_ms: float | None = None
    timestamp_ms: float | None = None


class _Segment(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    segment_id: int | str
    run_id: str | None = None
    start_ms: int | float | None = None
    end_ms: int | float | None = None
    transcript_units: Annotated[tuple[_Unit, ...], _NULL_IS_EMPTY] = ()
    visual_units: Annotated[tuple[_Unit, ...], _NULL_IS_EMPTY] = ()
    source_refs: JsonValue = None
    feed: str | None = None
    language: str | None = None
    revision: int | None = None
    context: str | None = None


def is_segment(record: Mapping[str, Any]) -> bool:
    return "segment_id" in record and ("transcript_units" in record or "visual_units" in record)


def segment_key(segment_id: object) -> str:
    """`1`, `1.0`, `"1"` and `"01"` name one segment."""
    text = str(segment_id).strip()
    digits = text.removesuffix(".0")
    return (digits.lstrip("0") or "0") if digits.isdecimal() else text


def segment_article(record: Mapping[str, Any]) -> Article:
    """A record that also has `summary` brings its notes as the first attempt."""
    try:
        segment = _Segment.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    lists: dict[Literal["speech", "slide"], tuple[_Unit, ...]] = {
        "speech": segment.transcript_units,
        "slide": segment.visual_units,
    }
    units: dict[str, Unit] = {}
    times: dict[str, JsonValue] = {}
    start = 0
    for kind, given in lists.items():
        for unit in given:
            if not unit.text:
                continue
            if unit.unit_id in units:
                raise ValueError(f"segment {segment.segment_id} has two units with the id {unit.unit_id}")
            units[unit.unit_id] = Unit(unit.unit_id, unit.text, start, start + len(unit.text), kind)
            times[unit.unit_id] = unit.timestamp_ms if unit.start_ms is None else unit.start_ms
            start += len(unit.text) + 1
    if not units:
        raise ValueError(f"segment {segment.segment_id} has no speech or slide text")
    body = "\n".join(unit.text for unit in units.values())
    article = Article(
        # Without a run's id, segment 1 of one lecture would pass for a correction of another's.
        id=f"{segment.run_id or digest(body)[:12]}:{segment_key(segment.segment_id)}",
        body=body,
        revision=segment.revision,
        feed=segment.feed or FEED,
        language=segment.language,
        units=tuple(units.values()),
        context=segment.context or "",
        metadata=segment.model_dump(include={"run_id", "segment_id", "start_ms", "end_ms", "source_refs"})
        | {"unit_ms": times},
    )
    return article if record.get("summary") is None else with_notes(article, record)


def with_notes(article: Article, record: Mapping[str, Any]) -> Article:
    """The segment, with a line of `segment_summaries.jsonl` as its draft."""
    version = record.get("version")
    version = version if isinstance(version, dict) else {}
    model, prompt = (str(version.get(name) or "") or None for name in ("llm_model_id", "prompt_version"))
    changes = {"draft": _draft(record.get("summary")), "draft_model": model, "draft_prompt": prompt}
    return article.model_copy(update=changes)


def _draft(summary: object) -> Draft:
    if not isinstance(summary, dict):
        return Draft(sentences=(), flaws=(f"summary must be an object with the lists {', '.join(TEXT_FIELD)}.",))
    sentences: list[Sentence] = []
    flaws = [f"{name} is not one of the four lists." for name in summary if name not in TEXT_FIELD and summary[name]]
    for kind, text_field in TEXT_FIELD.items():
        items = summary.get(kind) or []
        if not isinstance(items, list):
            flaws.append(f"{kind} must be a list.")
            continue
        for place, item in enumerate(items, 1):
            text = item.get(text_field) if isinstance(item, dict) else None
            if not isinstance(text, str) or not text.strip():
                flaws.append(f"Entry {place} of {kind} has no {text_field}.")
                continue
            sentences.append(_note(kind, text.strip(), item))
            flaws += note_flaws(sentences[-1], len(sentences))
    return Draft(sentences=tuple(sentences), flaws=tuple(flaws))


def _note(kind: str, text: str, item: dict[str, Any]) -> Sentence:
    references = item.get("evidence_refs") or []
    evidence = tuple(str(name).strip() for name in (references if isinstance(references, list) else [references]))
    fields = {name: value for name, value in item.items() if name not in (TEXT_FIELD[kind], "evidence_refs")}
    for name in fields.keys() & {"source_type", "confidence"}:
        fields[name] = str(fields[name]).strip().lower()
    return note_sentence(text, evidence, fields | {"kind": kind})
