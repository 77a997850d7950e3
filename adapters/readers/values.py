"""One field's value as senders write it, made into ours. Each function raises `SkipArticle` with the fix."""

import re
from contextlib import suppress
from datetime import date, datetime
from typing import Any, Literal

from sumgate.adapters.readers.dates import AmbiguousDate, parse_date
from sumgate.adapters.readers.names import KILL_CARRIERS, fold, kill_flag
from sumgate.adapters.readers.options import DateOrder
from sumgate.adapters.readers.record import shown
from sumgate.agents.errors import SkipArticle
from sumgate.agents.intake import is_storable, oversized, storable

Status = Literal["usable", "withheld", "canceled"]
Named = list[tuple[str, Any]]
"""Values with the sender's name for each."""

MAX_ID = 512
_NOTHING = frozenset({"", "null", "none", "nan", "nat", "n/a", "#n/a", "\\n", "-", "undefined"})
_ZERO_DATES = ("0000-00-00", "0001-01-01")
_YES, _NO = frozenset({"true", "yes", "y", "t"}), frozenset({"false", "no", "n", "f", "0", "0.0"})
_OVER = ("lifted", "expired", "inactive")
_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("usable", "published", "publish", "live"), "usable"),
    **dict.fromkeys(("withheld", "withhold", "onhold", "unpublished", "unpublish"), "withheld"),
    **dict.fromkeys(("deleted", "delete", "removed", "trash"), "withheld"),
    **dict.fromkeys(("canceled", "cancelled", "cancel", "killed", "kill", "spiked"), "canceled"),
    **dict.fromkeys(("retracted", "retract", "withdrawn", "withdraw"), "canceled"),
}
_GRAVITY = ("usable", "withheld", "canceled")
_NOTE_BLOCK = re.compile("note|advisory|caption|comment")
_LANGUAGE_TAG = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{2,8}){0,3})")


def is_absent(value: Any) -> bool:
    """Exports write a missing value in many ways."""
    return value is None or (isinstance(value, str) and len(text := value.strip()) < 10 and text.lower() in _NOTHING)


def text_of(key: str, value: Any) -> str:
    if type(value) is str and is_storable(value):
        return value
    if isinstance(value, dict):
        # WordPress, ninjs and MongoDB wrap their strings.
        value = next((value[inner] for inner in ("rendered", "value", "text", "name", "$oid") if inner in value), value)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise SkipArticle("invalid", f"{shown(key)} must be text, not {shown(value)}")
    text: str = storable(str(value))
    return text


def story_id(key: str, value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        if abs(value) >= 2**53:
            raise SkipArticle("invalid", f"the id {value} has lost digits as a number: export ids as text")
        value = int(value)
    if len(text := text_of(key, value).strip()) > MAX_ID:
        raise oversized("the id", MAX_ID, "characters")
    return text


def revision(key: str, value: Any) -> int:
    if isinstance(value, str | float):
        with suppress(ValueError):
            value = int(value) if isinstance(value, str) and value.isdecimal() else float(value)
    if type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not int or not 0 <= value < 2**62:
        raise _invalid("revision", key, value, "is not a whole number from 0 up")
    return value


def language(value: Any) -> str | None:
    """A tag such as `en-GB`. Anything else is left for detection."""
    found = _LANGUAGE_TAG.fullmatch(value.strip()) if isinstance(value, str) else None
    return found[1].lower() + found[2].replace("_", "-") if found and found[1].lower() != "und" else None


def published_at(named: Named, order: DateOrder | None) -> date | datetime | None:
    for key, value in named:
        # A CMS's `published` is as often a flag as a date.
        if not (_is_flag(value) or _is_zero_date(value)):
            return _date("published_at", key, value, order)
    return None


def embargo(named: Named, order: DateOrder | None) -> datetime | None:
    """The latest of the times given."""
    times, flag = [], None
    for key, value in named:
        if _word(value) in _OVER or (_is_flag(value) and fold(key).endswith(_OVER)):
            continue
        if _is_flag(value) or _word(value) in ("active", "embargoed"):
            flag = flag if _word(value) in _NO else key
        elif not _is_zero_date(value):
            moment = _date("embargo", key, value, order)
            if not isinstance(moment, datetime) or moment.tzinfo is None:
                problem = "has no time zone, so it is ambiguous: write it as 2024-01-31T09:00:00+01:00"
                raise SkipArticle("ambiguous", f"the embargo {shown(value)} in {shown(key)} {problem}")
            times.append(moment)
    if flag and not times:
        raise SkipArticle("ambiguous", f"{shown(flag)} says there is an embargo, but not when it ends")
    return max(times, default=None)


def status(named: Named, *, mapped: bool = False) -> Status | None:
    """The gravest that any field states. A kill counts even beside a status that we do not know.

    Once the user has `mapped` the status, a flag with an unclear value means something else.
    """
    if not named:
        return None
    stated: list[Status] = []
    unknown = None
    for key, value in named:
        name, word = fold(key), _word(value)
        if flag := kill_flag(key):
            if word in _NO or _is_zero_date(value):
                continue
            # `"killed": 1` may count the dead.
            raised = word in _YES or (word in ("1", "1.0") and name != "killed") or name.endswith("at")
            if mapped and not raised:
                continue
            word = flag if raised else ""
        # IPTC writes `stat:canceled`, or the code's whole address.
        known = _STATUSES.get(fold(re.split("[:/]", word)[-1]))
        if known and not (name in KILL_CARRIERS and known == "usable"):
            stated.append(known)
        elif name not in KILL_CARRIERS:
            unknown = _invalid("status", key, value, "is not a status that we know (usable, withheld, canceled)")
    gravest = max(stated, key=_GRAVITY.index, default=None)
    if unknown and gravest in (None, "usable"):
        raise unknown
    return gravest


def draft(key: str, value: Any) -> Any:
    """A summary from elsewhere. A CMS uses the same name for its flag on an unfinished post."""
    if _is_flag(value):
        if _word(value) in _NO:
            return None
        raise _invalid("draft", key, value, "marks a story that is not finished")
    if isinstance(value, list) and all(isinstance(sentence, str) for sentence in value):
        return storable(" ".join(value)) or None
    return storable(value) if isinstance(value, dict) and "sentences" in value else text_of(key, value)


def paragraphs(key: str, blocks: list[Any]) -> str:
    """A body sent as a list of strings, or of a CMS's typed blocks."""
    return "\n\n".join(
        text_of(key, block)
        for block in blocks
        if not (isinstance(block, dict) and _NOTE_BLOCK.search(_word(block.get("type") or block.get("role"))))
    )


def _word(value: Any) -> str:
    return "" if isinstance(value, dict | list) else str(value)[:200].strip().lower()


def _is_flag(value: Any) -> bool:
    return (word := _word(value)) in _YES or word in _NO or word == "1"


def _is_zero_date(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(_ZERO_DATES)


def _date(field: str, key: str, value: Any, order: DateOrder | None) -> date | datetime:
    try:
        return parse_date(value, order)
    except AmbiguousDate as error:
        raise SkipArticle("ambiguous", f"{shown(value)} in {shown(key)} {error}") from None
    except ValueError as error:
        raise _invalid(field, key, value, str(error)) from None


def _invalid(field: str, key: str, value: Any, problem: str) -> SkipArticle:
    fix = f"If it means something else, ignore it with --map {field}= or name the right one with --map {field}=NAME"
    return SkipArticle("invalid", f"{shown(value)} in {shown(key)} {problem}. {fix}")
