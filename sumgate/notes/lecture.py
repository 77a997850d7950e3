"""A lecture's segments, matched with their notes by id."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sumgate.adapters.readers import BadRow, Row, read_rows
from sumgate.adapters.readers.lecture import segment_article, segment_key, with_notes
from sumgate.agents.errors import BadSettings
from sumgate.schemas.article import Article


@dataclass
class Lecture:
    segments: list[Article] = field(default_factory=list)
    missing_summaries: list[Any] = field(default_factory=list)
    """Ids of segments that have no notes, as the file spells them."""
    missing_units: list[Any] = field(default_factory=list)
    """Ids of notes that have no segment."""
    rejected: list[str] = field(default_factory=list)
    """Each line that could not be used, and why."""


def read_lecture(units: Path, summaries: Path | None) -> Lecture:
    lecture = Lecture()
    notes = {} if summaries is None else dict(_by_id(summaries, lecture))
    for key, row in _by_id(units, lecture):
        own = notes.pop(key, None)
        try:
            segment = segment_article(row.fields)
        except ValueError as error:
            lecture.rejected.append(f"{units}:{row.line}: {error}")
            continue
        if own is None and summaries is not None:
            lecture.missing_summaries.append(row.fields["segment_id"])
        else:
            lecture.segments.append(segment if own is None else with_notes(segment, own.fields))
    lecture.missing_units = [row.fields["segment_id"] for row in notes.values()]
    if not (lecture.segments or lecture.missing_summaries):
        raise BadSettings(f"{units} has no segment that can be used. {' '.join(lecture.rejected[:3])}".strip())
    return lecture


def facts(segment: Article) -> dict[str, Any]:
    """The segment's ids and times."""
    return segment.metadata if isinstance(segment.metadata, dict) else {}


def _by_id(path: Path, lecture: Lecture) -> Iterator[tuple[str, Row]]:
    lines: dict[str, int] = {}
    rows: Iterable[Row | BadRow] = read_rows(path, ("segment_id",))
    for row in rows:
        if isinstance(row, BadRow):
            lecture.rejected.append(f"{path}:{row.line}: {row.detail}")
        elif (key := segment_key(row.fields["segment_id"])) in lines:
            lecture.rejected.append(f"{path}:{row.line}: segment {key} is already on line {lines[key]}")
        else:
            lines[key] = row.line
            yield key, row
