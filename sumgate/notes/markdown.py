"""The notes as a learner reads them."""

import re
from collections.abc import Iterator
from typing import Any

from sumgate.notes.chain import Result
from sumgate.notes.lecture import facts
from sumgate.notes.report import kind_of
from sumgate.schemas.verdict import CitedSentence

_HEADINGS = {
    "bullets": "",
    "definitions": "Definitions",
    "explanations": "Explanations",
    "open_questions": "Open questions",
}
_MARKUP = re.compile(r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+-]")


def as_markdown(results: list[Result], missing: list[Any]) -> str:
    lines = ["# Lecture notes"]
    for result in results:
        lines += _segment(result)
    if missing:
        lines += ["", f"*Segments without notes: {_text(', '.join(map(str, missing)))}.*"]
    return "\n".join(lines) + "\n"


def _segment(result: Result) -> Iterator[str]:
    segment = facts(result.segment)
    span = "–".join(filter(None, (_clock(segment.get("start_ms")), _clock(segment.get("end_ms")))))
    yield from ("", f"## Segment {_text(str(segment.get('segment_id')))}" + (f" ({span})" if span else ""))
    if not result.notes:
        yield from ("", "*These notes did not pass. The reason is in `segment_reports.jsonl`.*")
    for kind, heading in _HEADINGS.items():
        if notes := [note for note in result.notes if kind_of(note) == kind]:
            yield from ("", f"### {heading}", "") if heading else ("",)
            for note in notes:
                yield from _note(note, segment.get("unit_ms", {}))


def _note(note: CitedSentence, times: dict[str, Any]) -> Iterator[str]:
    origin = note.extra.get("source_type")
    yield f"- {_text(note.text)}" + (f" *({origin})*" if origin in ("background", "inferred") else "")
    for unit in note.evidence:
        yield f"  > {_text(f'{_clock(times.get(unit.id))} {unit.id}: {unit.text}')}  "


def _clock(milliseconds: float | None) -> str:
    if milliseconds is None:
        return ""
    minutes, seconds = divmod(int(milliseconds // 1000), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes:02}:{seconds:02}"


def _text(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(words.split()))
