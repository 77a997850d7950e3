"""Lines that are committed in the database and still have to reach a file, or the second database.

A file's lines are stored with the place where they will start. After a crash the bytes at that place show how
much was written, so the rest is added and nothing is repeated or cut.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, select

from sumgate.adapters.store import Store
from sumgate.adapters.store.rows import as_json
from sumgate.adapters.store.tables import run_outbox
from sumgate.agents.errors import StopWork
from sumgate.batch.folder import EVENT_FILES
from sumgate.schemas.base import Frozen
from sumgate.schemas.journal import JOURNAL_ENTRY, JournalEntry

JOURNAL = "journal"
_FOR_FILES = run_outbox.c.target.in_(list(EVENT_FILES.values()))


def as_lines(records: Iterable[Frozen]) -> bytes:
    text = "".join(f"{as_json(record)}\n" for record in records)
    # JSON allows these in a string, but many readers of lines break at them.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text.encode()


def entries_from(lines: bytes) -> list[JournalEntry]:
    return [JOURNAL_ENTRY.validate_json(line) for line in lines.splitlines()]


def post_events(connection: Connection, out: Path, records: Iterable[Frozen]) -> None:
    by_file: dict[str, list[Frozen]] = {}
    for record in records:
        if name := EVENT_FILES.get(type(record)):
            by_file.setdefault(name, []).append(record)
    for name, events in by_file.items():
        waiting = connection.execute(
            run_outbox.select().where(run_outbox.c.target == name).order_by(run_outbox.c.position.desc()).limit(1)
        ).first()
        start, newline = (waiting.start + len(waiting.lines), b"") if waiting else _end_of(out / name)
        connection.execute(run_outbox.insert(), {"target": name, "start": start, "lines": newline + as_lines(events)})


def post_journal(connection: Connection, entries: Iterable[JournalEntry]) -> None:
    if lines := as_lines(entries):
        connection.execute(run_outbox.insert(), {"target": JOURNAL, "start": 0, "lines": lines})


def events_waiting(connection: Connection) -> bool:
    return connection.scalar(select(run_outbox.c.position).where(_FOR_FILES).limit(1)) is not None


def deliver_events(connection: Connection, out: Path) -> None:
    """The caller's transaction is what keeps other processes away from the files."""
    for row in connection.execute(run_outbox.select().where(_FOR_FILES).order_by(run_outbox.c.position)).all():
        with disk_faults(out / row.target):
            _complete(out / row.target, row.start, row.lines)
    connection.execute(run_outbox.delete().where(_FOR_FILES))


def deliver_journal(store: Store, mirror: Store) -> None:
    """Raises `StoreUnavailable`, and then what is left waits for the next call."""
    oldest = run_outbox.select().where(run_outbox.c.target == JOURNAL).order_by(run_outbox.c.position).limit(8)
    while True:
        with store.reading() as connection:
            rows = connection.execute(oldest).all()
        if not rows:
            return
        mirror.record([entry for row in rows for entry in entries_from(row.lines)])
        with store.writing() as connection:
            connection.execute(run_outbox.delete().where(run_outbox.c.position.in_([row.position for row in rows])))


@contextmanager
def disk_faults(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StopWork(f"cannot write {file}: {error.strerror}. Nothing is lost; run again") from None


def _end_of(file: Path) -> tuple[int, bytes]:
    """The file's size, and the line end that it lacks if someone has edited it."""
    with disk_faults(file), file.open("a+b") as stream:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(max(0, size - 1))
        return size, b"" if stream.read() in (b"", b"\n") else b"\n"


def _complete(file: Path, start: int, lines: bytes) -> None:
    with file.open("a+b") as stream:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(start)
        written = stream.read(len(lines))
        if size >= start and lines.startswith(written):
            stream.write(lines[len(written) :])
        else:
            # Someone moved or edited the file since. Its lines are short of these, wherever they stop.
            stream.write(_end_of(file)[1] + lines.lstrip())
        stream.flush()
        os.fsync(stream.fileno())
