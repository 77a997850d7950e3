"""An invented story, and short ways to read it."""

import json
from datetime import UTC, datetime

from sumgate.adapters.readers import ReadOptions, read_articles, read_message

NOW = datetime(2026, 3, 4, 12, tzinfo=UTC)
FIRST = "The harbour at Skerrow reopened on Monday after 11 days of dredging, the port authority said."
SECOND = "Ferries to Île Verte will run twice a day until the café pier is repaired in June."
STORY = f"{FIRST}\n\n{SECOND}"
HTML = f"<p>{FIRST}</p>\n<p>{SECOND}</p>"


def message(fields, **options):
    raw = fields if isinstance(fields, bytes | None) else json.dumps(fields).encode()
    return read_message(raw, "articles/0/7", NOW, options=ReadOptions(**options))


def article(fields, **options):
    read = message(fields, **options)
    assert read.kind == "arrival", read.rejected.detail
    return read.article


def rejection(fields, **options):
    read = message(fields, **options)
    assert read.kind == "refusal", read.article
    return read.rejected


def read(folder, name, content, **options):
    """Each article or rejection of a file with this content."""
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [outcome(each) for each in read_articles(path, ReadOptions(**options))]


def outcome(read):
    return read.article if read.kind == "arrival" else read.rejected


def ids(outcomes):
    """An article's id, or a rejection's reason."""
    return [getattr(each, "reason", None) or each.id for each in outcomes]
