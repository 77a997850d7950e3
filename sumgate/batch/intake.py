"""Taking a row from a file once, however many runs read that file."""

import re
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from sqlalchemy import Connection, select

from sumgate.adapters.store.rows import as_json
from sumgate.adapters.store.statements import put
from sumgate.adapters.store.tables import run_rows
from sumgate.schemas.base import digest
from sumgate.schemas.messages import Arrival, Refusal

_SPOT = re.compile(r"(:\d{1,18})?(#\d{1,18})?$")
_ROWS_AT_ONCE = 500
_CHARACTERS_AT_ONCE = 4_000_000


@dataclass(frozen=True, slots=True)
class Row:
    message: Arrival | Refusal
    position: str
    content: str
    """A hash of the row as it was read, which a new `--map` changes though the file does not."""


def row_groups(messages: Iterable[Arrival | Refusal]) -> Iterator[list[Row]]:
    resolve = lru_cache(maxsize=1)(lambda file: Path(file).resolve())
    group: list[Row] = []
    characters = 0
    previous, nth = None, 0
    for message in messages:
        if isinstance(message, Arrival):
            place, content = message.place, as_json(message.article)
        else:
            place = message.rejected.place
            content = as_json(message.rejected, include={"article_id", "reason", "original"}) + message.source_hash
        # One line can hold many stories.
        previous, nth = place, nth + 1 if place == previous else 0
        file = _SPOT.sub("", place)
        position = digest(resolve(file), place[len(file) :], nth) if place else message.message_id
        group.append(Row(message, position, digest(content)))
        characters += len(content)
        if len(group) >= _ROWS_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
            yield group
            group, characters = [], 0
    if group:
        yield group


def new_among(connection: Connection, rows: list[Row]) -> tuple[list[Arrival | Refusal], list[Arrival | Refusal]]:
    """The messages to take now, and those that an earlier run took.

    Only the newest row at each position is remembered, and the desk gets a fresh id for it. So a file that is
    overwritten with a story, then a notice that withholds it, then the story again, is news each time.
    """
    known = select(run_rows).where(run_rows.c.position.in_([row.position for row in rows]))
    taken = {row.position: row.content for row in connection.execute(known)}
    new, old, changed = [], [], {}
    for row in rows:
        if taken.get(row.position) == row.content:
            old.append(row.message)
        else:
            taken[row.position] = changed[row.position] = row.content
            new.append(row.message.model_copy(update={"message_id": uuid.uuid4().hex}))
    put(connection, run_rows, [{"position": key, "content": content} for key, content in changed.items()], "replace")
    return new, old
