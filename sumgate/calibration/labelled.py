"""Rows that people have labelled: a summary as faithful or not, or a text as biased or not."""

import hashlib
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal

from sumgate.adapters.readers import BadRow, ReadOptions, read_rows
from sumgate.adapters.readers.dates import parse_date
from sumgate.agents.source import draft_from_text, source_from_text
from sumgate.schemas.source import Draft, Source

Aspect = Literal["accuracy", "neutrality"]
Half = Literal["tuning", "held-out"]

_TRUTHS = {"true": True, "yes": True, "1": True, "1.0": True, "false": False, "no": False, "0": False, "0.0": False}


@dataclass(frozen=True, slots=True)
class Labelled:
    id: str
    dataset: str
    aspect: Aspect
    good: bool
    source: str
    summary: str
    rating: float | None = None
    """People's mean score for consistency, where the set has one."""
    title: str | None = None
    published_at: date | None = None
    language: str | None = None

    def prepared(self) -> tuple[Source, Draft]:
        source = source_from_text(self.source, title=self.title, published=self.published_at, language=self.language)
        return source, draft_from_text(self.summary, source)


@dataclass
class Labels:
    rows: list[Labelled] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)


def read_labels(paths: Iterable[Path], options: ReadOptions) -> Labels:
    labels = Labels()
    for path in paths:
        for row in read_rows(path, (), options, usual=("source", "summary", "faithful", "text", "biased")):
            try:
                if isinstance(row, BadRow):
                    raise ValueError(row.detail)
                labels.rows.append(_labelled({"id": f"line {row.line}", "dataset": path.stem} | row.fields, options))
            except ValueError as error:
                labels.rejected.append(f"{path}:{row.line}: {error}")
    return labels


def choose(rows: Sequence[Labelled], half: Half | None, articles: int | None, seed: int) -> Iterator[Labelled]:
    """Whole articles are in or out, since the summaries of one article are not independent."""
    sources: dict[str, set[str]] = {}
    for row in rows:
        if half in (None, half_of(row.source)):
            sources.setdefault(row.dataset, set()).add(row.source)
    for dataset, found in sources.items():
        if articles is not None and articles < len(found):
            sources[dataset] = set(random.Random(seed).sample(sorted(found), articles))
    return (row for row in rows if row.source in sources.get(row.dataset, ()))


def half_of(source: str) -> Half:
    """Depends on the text alone, so an article is in the same half in every file."""
    return "held-out" if hashlib.sha256(source.encode()).digest()[0] % 2 else "tuning"


def _labelled(fields: dict[str, Any], options: ReadOptions) -> Labelled:
    aspect: Aspect
    if "faithful" in fields:
        aspect, good = "accuracy", _truth(fields, "faithful")
        source, summary = _text(fields, "source"), _text(fields, "summary")
    elif "biased" in fields:
        aspect, good = "neutrality", not _truth(fields, "biased")
        summary = _text(fields, "summary" if "summary" in fields else "text")
        source = _text(fields, "source") if {"source", "summary"} <= fields.keys() else summary
    else:
        raise ValueError("no label: a row needs 'faithful' or 'biased'; for another name give --map faithful=NAME")
    return Labelled(
        id=str(fields["id"]),
        dataset=str(fields["dataset"]),
        aspect=aspect,
        good=good,
        source=source,
        summary=summary,
        rating=_rating(fields) if aspect == "accuracy" else None,
        title=_text(fields, "title") if "title" in fields else None,
        published_at=_published(fields, options),
        language=_text(fields, "language") if "language" in fields else None,
    )


def _text(fields: dict[str, Any], name: str) -> str:
    if name not in fields:
        raise ValueError(f"no {name!r}: if it has another name, give --map {name}=NAME")
    if not isinstance(text := fields[name], str) or not text.strip():
        raise ValueError(f"{name!r} must be text")
    return text


def _truth(fields: dict[str, Any], name: str) -> bool:
    if (truth := _TRUTHS.get(str(fields[name]).strip().lower())) is None:
        raise ValueError(f"{name!r} must be true or false, not {fields[name]!r:.40}")
    return truth


def _published(fields: dict[str, Any], options: ReadOptions) -> date | None:
    try:
        return parse_date(fields["published_at"], options.date_order) if "published_at" in fields else None
    except ValueError as error:
        raise ValueError(f"'published_at' {error}") from None


def _rating(fields: dict[str, Any]) -> float | None:
    human = fields.get("human")
    given = human.get("consistency") if isinstance(human, dict) else fields.get("consistency")
    if given is None:
        return None
    try:
        if math.isfinite(rating := float(given)):
            return rating
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"'consistency' must be a number, not {given!r:.40}")
