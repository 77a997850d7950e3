"""The `--map` names that keep a story back. A replay that read rejected input without them would publish it."""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from sumgate.adapters.store.statements import put
from sumgate.adapters.store.tables import run_flags

_FLAG = "map:"
_KEEP_BACK = ("embargo", "status")


def remember(connection: Connection, mapping: Mapping[str, str]) -> None:
    put(connection, run_flags, [{"name": f"{_FLAG}{ours}={mapping[ours]}"} for ours in _KEEP_BACK if mapping.get(ours)])


def left_out(connection: Connection, mapping: Mapping[str, str]) -> list[str]:
    """What runs in this folder have mapped and `mapping` does not, each as `FIELD=THEIRS`."""
    flags = connection.scalars(select(run_flags.c.name).where(run_flags.c.name.startswith(_FLAG)))
    pairs = (flag.removeprefix(_FLAG) for flag in flags)
    return [pair for pair in pairs if pair.partition("=")[0] not in mapping]
