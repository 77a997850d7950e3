"""Column types that take any value and behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, DateTime, Dialect, Text, TypeDecorator

_EARLIEST = datetime(2, 1, 1, tzinfo=UTC)
_LATEST = datetime(9998, 12, 31, tzinfo=UTC)
_LARGEST = 2**63 - 1


def as_stored(text: str) -> str:
    """PostgreSQL has no NUL, and neither database has half a surrogate pair.

    Intake has cleaned an article's text, keeping its offsets. This is for all else, and keeps such values distinct.
    """
    if not text.isascii():
        text = text.encode("utf-8", "backslashreplace").decode()
    return text.replace("\0", "␀")


class Words(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and as_stored(value)


class Count(TypeDecorator[int]):
    """An integer, held within 64 bits."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: int | None, dialect: Dialect) -> int | None:
        if value is None or -_LARGEST <= value <= _LARGEST:
            return value
        return _LARGEST if value > 0 else -_LARGEST


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone, so it is converted on the way in and named on the way out."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else min(max(_aware(value), _EARLIEST), _LATEST).astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else _aware(value).astimezone(UTC)


def _aware(value: datetime) -> datetime:
    return value if value.tzinfo else value.replace(tzinfo=UTC)
