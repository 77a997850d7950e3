"""Embargoes outside the fields that name them: in an object within the record, or in an editorial note."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Any

from sumgate.adapters.readers import values
from sumgate.adapters.readers.embargo_notes import announcements, tells_when
from sumgate.adapters.readers.markup import editorial_notes, may_hold_note
from sumgate.adapters.readers.names import field_named, fold
from sumgate.adapters.readers.options import DateOrder
from sumgate.adapters.readers.record import shown
from sumgate.agents.errors import SkipArticle
from sumgate.agents.intake import oversized

MAX_PLACES = 200
_WORTH_FOLDING = re.compile("embargo|hold|before|release|sperr|note|advisory|instructions|usage", re.IGNORECASE)
_NOTE = re.compile(
    r"(?:ed|editors?|editorial|desk|internal)?notes?(?:toeditors?)?|advisory|(?:special)?instructions|usageterms"
)
_OTHER_ITEMS = re.compile(r"associations|renditions|related\w*|images?|pictures?|photos?|videos?", re.IGNORECASE)
_PART_OF_EMBARGO = re.compile("until|till|date|time|end|expir|lift|release|active|enabled|embargo|^(?:at|value)$")
_EMBARGO = re.compile(
    r"(?!was|un|no|prev)\w+embargoed|"
    r"(?:is|has|under|isunder|press|news|story|article|content|publish|publication|release)?embargo(?:ed|es)?"
    r"(?:until|till|to|date|time|stamp|ends?|expir(?:y|es|ation)|lifts?|release|at|utc"
    r"|on|required|active|enabled|flag|status|state)*"
)
_BOOKKEEPING = re.compile("checked|created|updated|modified|set(?:at|on)|by$")
_FIX = "give its time in an `embargo` field, as 2024-01-31T09:00:00+01:00, or ignore it with --map embargo="


class Tucked:
    """What a record says of an embargo, apart from its own fields for one. Raises `SkipArticle`."""

    def __init__(self, fields: dict[str, Any]) -> None:
        places = list(islice(_places(fields), MAX_PLACES + 1))
        if len(places) > MAX_PLACES:
            raise oversized("the record", MAX_PLACES, "notes and embargoes")
        self.named: values.Named = [(path, value) for path, value, is_note in places if not is_note]
        """Each field within an object, by its path."""
        self._notes = [(path, value) for path, value, is_note in places if is_note]

    def announced(self, order: DateOrder | None, known: datetime | None) -> datetime | None:
        """The latest of `known` and the notes' times. A note with no certain time must fit the one that is known."""
        times = [known] if known else []
        for path, note in self._notes:
            for said in announcements(note, order):
                if said.time:
                    times.append(said.time)
                elif not said.may_mean(known, order):
                    raise uncertain(shown(path), said.words)
        return max(times, default=None)


def uncertain(where: str, words: str) -> SkipArticle:
    problem = f"{where} announces an embargo, {shown(words)}, whose end cannot be read with certainty"
    return SkipArticle("ambiguous", f"{problem}: {_FIX}")


def _places(fields: dict[str, Any]) -> Iterator[tuple[str, Any, bool]]:
    """Each path, its value, and whether that is a note."""
    waiting: list[tuple[str, Any, bool]] = [("", fields, False)]
    while waiting:
        path, holder, in_note = waiting.pop()
        if isinstance(holder, list):
            waiting += [(path, item, in_note) for item in holder if in_note or isinstance(item, dict | list)]
        elif isinstance(holder, dict):
            in_note = in_note or (bool(path) and _is_note_block(holder))
            for key, value in holder.items():
                name = fold(key) if _WORTH_FOLDING.search(key[:200]) else ""
                if name and field_named(key) == "embargo":
                    if path and _is_embargo(name, value):
                        yield from ((at, part, False) for at, part in _parts(f"{path}{key[:60]}", value))
                elif in_note or (name and _NOTE.fullmatch(name)):
                    waiting.append((f"{path}{key[:60]}."[-200:], value, True))
                elif (inner := _within(value)) and not _OTHER_ITEMS.fullmatch(key):
                    waiting.append((f"{path}{key[:60]}."[-200:], inner, False))
                elif isinstance(value, str) and may_hold_note(value):
                    yield f"{path}{key[:60]}", "\n".join(editorial_notes(value)), True
        elif in_note and isinstance(holder, str) and holder:
            yield path.removesuffix("."), holder, True


def _within(value: Any) -> Any:
    """The object or list that a value is or holds."""
    if not isinstance(value, str):
        return value if isinstance(value, dict | list) else None
    if value.startswith("{") and len(value) < 100_000:
        # A table keeps an object as JSON in a cell.
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return None


def _is_note_block(block: dict[str, Any]) -> bool:
    kind = block.get("role") or block.get("type")
    return isinstance(kind, str) and bool(_NOTE.fullmatch(fold(kind.rpartition(":")[2])))


def _is_embargo(name: str, value: Any) -> bool:
    """Not a tagger's `"embargo": 0.8`. A name that we do not know, such as `trade_embargo`, must come with a time."""
    if type(value) in (int, float) and value != 1 and abs(value) < 10_000:
        return False
    if "embargo" not in name or _EMBARGO.fullmatch(name):
        return True
    return not _BOOKKEEPING.search(name) and (isinstance(value, dict | list) or tells_when(str(value)[:200]))


def _parts(path: str, value: Any) -> values.Named:
    """`{"active": true, "until": …, "reason": …}` is a flag and a time."""
    parts = [(path, value)] if value not in ({}, []) else []
    if isinstance(value, dict):
        known = [(f"{path}.{key[:60]}", part) for key, part in value.items() if _PART_OF_EMBARGO.search(fold(key))]
        parts = known or ([(f"{path}.status", value["status"])] if "status" in value else parts)
    return [(at, part) for at, part in parts if not values.is_absent(part)]
