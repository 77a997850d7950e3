"""Opening the database, and its transactions."""

import logging
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError, StatementError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from sumgate.adapters.store.migrations import is_current, upgrade
from sumgate.adapters.store.recording import purges_in, write_entries
from sumgate.agents.errors import BadSettings, StopWork
from sumgate.schemas.journal import JournalEntry

log = logging.getLogger(__name__)

_LOCK_SECONDS = 60
_NO_ACCIDENT = 10
# Without these, a server that vanishes without closing the connection is waited on for a quarter of an hour.
_POSTGRES_DEFAULTS = {"connect_timeout": "5", "tcp_user_timeout": "30000", "keepalives_idle": "30"}


class StoreUnavailable(StopWork):
    """The database cannot be used just now, and nothing was written. Try the same again later."""


class Store:
    def __init__(self, url: str) -> None:
        """Connects to nothing yet. `open` also brings the schema up to date."""
        self.engine = _engine(_parse(url))

    @classmethod
    def open(cls, url: str, *, create: bool = True) -> Self:
        """With `create` false, a SQLite file that does not exist is a mistake in the settings."""
        store = cls(url)
        if store.file is not None and not store.file.exists():
            if not create:
                raise BadSettings(f"there is no database at {store.file}: check --out or SUMGATE_DATABASE_URL")
            try:
                store.file.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise BadSettings(f"cannot create {store.file}: {error.strerror}") from None
        try:
            with store.reading() as connection:
                current = is_current(connection)
            if not current:
                with store.writing() as connection:
                    upgrade(connection)
        except BaseException:
            store.close()
            raise
        return store

    @property
    def file(self) -> Path | None:
        """Where a SQLite database is."""
        return Path(self.engine.url.database or "") if self.engine.name == "sqlite" else None

    @property
    def name(self) -> str:
        """Says which database this is, without its secrets."""
        url = self.engine.url
        return str(self.file or URL.create("postgresql", host=url.host, port=url.port, database=url.database))

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection whose queries all see the same moment."""
        with self._explained(), self.engine.connect() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction. On SQLite it excludes every other writer from its start."""
        with self._explained(), self.engine.begin() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def record(self, entries: Sequence[JournalEntry]) -> None:
        """Write journal entries, which may repeat and come in any order."""
        if not entries:
            return
        with self.writing() as connection:
            record_in(connection, entries)
        if purges_in(entries) and (problem := self.scrub()):
            log.warning("%s", problem)

    def scrub(self) -> str | None:
        """Drop erased text from SQLite's free space and write-ahead log. Returns what stood in the way."""
        if self.file is None:
            return None
        try:
            with self._explained(), self.engine.connect() as connection:
                connection.exec_driver_sql("VACUUM")
                if not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
                    return None
                cause = "another program is reading it"
        except StoreUnavailable as error:
            cause = str(error)
        return f"erased text may remain in the free space of {self.file} ({cause}); purge again"

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DataError, IntegrityError):
            raise
        except (DBAPIError, PoolTimeout) as error:
            cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise StoreUnavailable(f"cannot use the database {self.name}: {cause}") from None


def record_in(connection: Connection, entries: Sequence[JournalEntry]) -> None:
    """`Store.record`, inside the caller's transaction. An entry that no database would take is left out."""
    refused = _write_what_fits(connection, entries)
    for kind, count in Counter(entry.kind for entry, _ in refused).items():
        if count >= _NO_ACCIDENT and count == sum(entry.kind == kind for entry in entries):
            raise StopWork(f"the database takes no {kind} entry at all ({refused[0][1]}), so recording has stopped")
    for entry, cause in refused:
        story = getattr(entry, "article_id", None)
        log.error("left the %s entry of %.200r out of the database: %s", entry.kind, story, cause)


def _write_what_fits(connection: Connection, entries: Sequence[JournalEntry]) -> list[tuple[JournalEntry, str]]:
    try:
        with connection.begin_nested():
            write_entries(connection, entries)
    except (StatementError, ValueError, OverflowError, RecursionError) as error:
        if isinstance(error, DBAPIError) and not _blames_the_value(error):
            raise
        if len(entries) == 1:
            return [(entries[0], type(error).__name__)]
        half = len(entries) // 2
        return _write_what_fits(connection, entries[:half]) + _write_what_fits(connection, entries[half:])
    return []


def _blames_the_value(error: DBAPIError) -> bool:
    # PostgreSQL's class 54 is "program limit exceeded", such as a key too long for its index.
    return isinstance(error, DataError | IntegrityError) or str(getattr(error.orig, "sqlstate", "")).startswith("54")


def _parse(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    backend = url.get_backend_name()
    if backend in ("postgresql", "postgres"):
        if "@" in (url.host or ""):
            raise BadSettings("SUMGATE_DATABASE_URL: write an @ in the password as %40")
        return url.set(drivername="postgresql+psycopg", query={**_POSTGRES_DEFAULTS, **url.query})
    if backend == "sqlite" and url.database and url.database != ":memory:":
        return URL.create("sqlite", database=url.database)
    raise BadSettings("SUMGATE_DATABASE_URL must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST:PORT/NAME")


def _engine(url: URL) -> Engine:
    # Parameters hold articles, which do not belong in an error's text.
    if url.get_backend_name() != "sqlite":
        return create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args={"client_encoding": "utf8"})
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": _LOCK_SECONDS})
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            # SQLite does not wait for this one lock, which processes that start together all want.
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    # What follows a commit (a line in a file, an acknowledgement) must not outlive it in a power cut.
    connection.execute("PRAGMA synchronous=FULL")


def sqlite_url(file: Path) -> str:
    return URL.create("sqlite", database=str(file)).render_as_string()
