"""Turns what newsrooms send into articles, or into rejections that say why not."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sumgate.adapters.readers.options import ReadOptions
from sumgate.agents.errors import BadSettings
from sumgate.schemas.article import Article
from sumgate.schemas.base import digest, utcnow
from sumgate.schemas.events import Rejected
from sumgate.schemas.messages import Arrival, Refusal

__all__ = ["BadRow", "ReadOptions", "Row", "encode_article", "read_articles", "read_message", "read_rows"]

_DEFAULTS = ReadOptions()


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    fields: dict[str, Any]


@dataclass(frozen=True, slots=True)
class BadRow:
    line: int
    detail: str


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    try:
        stream = sys.stdin.buffer if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise BadSettings(f"cannot read {path}: {error.strerror}") from None
    with stream:
        yield from ((number, raw) for number, raw in enumerate(stream, 1) if raw.strip())


def _take(raw: bytes, name: str, place: str, line: int | None, now: datetime) -> Arrival | Refusal:
    try:
        article = Article.model_validate({k: v for k, v in json.loads(raw).items() if v is not None})
        if not article.body.strip() and not article.withdrawn:
            raise ValueError("the body is empty")
    except (ValueError, AttributeError) as error:
        original = raw.decode(errors="replace")
        rejected = Rejected(
            event_id=name,
            reason="invalid",
            detail=str(error),
            place=place,
            line=line,
            original=original,
            created_at=now,
        )
        return Refusal(message_id=name, article_id=name, rejected=rejected)
    return Arrival(message_id=name, article_id=article.id, article=article, place=place, line=line, received_at=now)


def read_articles(path: Path, options: ReadOptions = _DEFAULTS) -> Iterator[Arrival | Refusal]:
    for line, raw in _lines(path):
        yield _take(raw, digest(path, line, raw), f"{path}:{line}", line, utcnow())


def read_message(
    raw: bytes | None, place: str, received_at: datetime, key: bytes | None = None, options: ReadOptions = _DEFAULTS
) -> Arrival | Refusal:
    return _take(raw or b"", digest(place, received_at), place, None, received_at)


def encode_article(article: Article) -> bytes:
    return article.model_dump_json(exclude_defaults=True).encode()


def read_rows(path: Path, required: Sequence[str], options: ReadOptions = _DEFAULTS) -> Iterator[Row | BadRow]:
    for line, raw in _lines(path):
        try:
            fields = json.loads(raw)
            missing = [name for name in required if fields.get(name) is None]
        except (ValueError, AttributeError) as error:
            yield BadRow(line, str(error))
        else:
            yield BadRow(line, f"no {missing[0]}") if missing else Row(line, fields)
