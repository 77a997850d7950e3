"""`judge.json`, the report on each segment, and `segment_summaries.jsonl`."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

from sumgate.notes.chain import Result
from sumgate.notes.lecture import Lecture, facts
from sumgate.schemas.base import utcnow
from sumgate.schemas.notes import TEXT_FIELD, own_text
from sumgate.schemas.rubric import Rubric
from sumgate.schemas.verdict import Attempt, CitedSentence

CHECKED_BY = "checked_by"
"""Only our own `segment_summaries.jsonl` has this field."""
_HEAD = ("run_id", "segment_id", "start_ms", "end_ms")
_COMPLIANCE_CHECKS = ("format", "banned_word")


def verdict_on(lecture: Lecture, results: list[Result], rubric: Rubric, model: str) -> dict[str, Any]:
    attempts = [result.last for result in results if result.last]
    scores = [attempt.scores | {"final": attempt.composite or 0} for attempt in attempts if attempt.scores]
    averages = {name: _mean(one[name] for one in scores if name in one) for name in (*rubric.dimensions, "final")}
    # Readers of this file expect compliance, which the shortest rubric leaves to the checks.
    averages.setdefault("compliance", _mean(rubric.scale.max if _complies(attempt) else 0 for attempt in attempts))
    complete = not (lecture.missing_summaries or lecture.missing_units or lecture.rejected)
    return {
        "pass": complete and all(result.notes for result in results),
        "final_score": averages["final"],
        "min_score": rubric.pass_mark,
        "model": model,
        "prompt_version": rubric.judge_prompt.version.removeprefix("notes-judge-"),
        "rubric_version": rubric.version,
        "generated_at_utc": utcnow().isoformat(timespec="seconds"),
        "feedback": [{"segment_id": _id(result), "feedback": feedback(result)} for result in results],
        "report": {
            "scores_avg": averages,
            "segments": {
                "matched": len(results),
                "scored": len(scores),
                "failed": [_id(result) for result in results if not result.notes],
                "missing_summaries": lecture.missing_summaries,
                "missing_units": lecture.missing_units,
                "rejected": lecture.rejected,
            },
        },
    }


def feedback(result: Result) -> str:
    """The judge's line, in the notes' language, and then each fault by name."""
    last = result.last
    if last is None:
        return result.status
    faults = [(one.check, one.text or one.message) for one in last.findings if one.severity == "block"]
    faults += [(one.verdict, one.text) for one in last.sentences if one.verdict and one.verdict != "supported"]
    named = " ".join(f"[{kind}: {text}]" for kind, text in faults)
    return " ".join(f"{last.rationale if last.scores or named else last.feedback} {named}".split())


def segment_report(result: Result) -> dict[str, Any]:
    last = result.last.model_dump(mode="json") if result.last else {}
    return {name: facts(result.segment).get(name) for name in _HEAD} | {
        "pass": bool(result.notes),
        "status": result.status,
        "validation": last.get("findings", []),
        "scores": last.get("scores"),
        "final": last.get("composite"),
        "feedback": feedback(result),
        "attempts": len(result.attempts),
        "items": last.get("sentences", []),
    }


def segment_summary(result: Result) -> dict[str, Any]:
    lists: dict[str, list[dict[str, Any]]] = {kind: [] for kind in TEXT_FIELD}
    for note in result.notes:
        kind = kind_of(note)
        item: dict[str, Any] = {"bullet_id": f"{_id(result)}-{len(lists[kind]) + 1}"} if kind == "bullets" else {}
        item |= {"source_type": "direct", "confidence": "high", "notes": ""} | note.extra
        item.pop("kind", None)
        item[TEXT_FIELD[kind]] = own_text(note.text, note.extra)
        lists[kind].append(item | {"evidence_refs": [unit.id for unit in note.evidence]})
    last = result.last
    return {name: facts(result.segment).get(name) for name in (*_HEAD, "source_refs")} | {
        "summary": lists,
        "version": {"prompt_version": last.prompt_version, "llm_model_id": last.model_sum} if last else {},
        CHECKED_BY: last and last.model_judge,
    }


def kind_of(note: CitedSentence) -> str:
    """An editor's own sentences belong to no list, and count as bullets."""
    kind = str(note.extra.get("kind"))
    return kind if kind in TEXT_FIELD else "bullets"


def _id(result: Result) -> Any:
    return facts(result.segment).get("segment_id")


def _complies(attempt: Attempt) -> bool:
    return not any(finding.check in _COMPLIANCE_CHECKS for finding in attempt.findings)


def _mean(values: Iterable[float]) -> float | None:
    known = list(values)
    return round(fmean(known), 2) if known else None
