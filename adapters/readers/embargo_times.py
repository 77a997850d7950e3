"""The time in the words of an embargo: read where it is certain, or else compared with one that is known."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import cache

from sumgate.adapters.readers.dates import LANGUAGES, parse_date
from sumgate.adapters.readers.options import DateOrder

NEAR = 160
CLAUSE_END = re.compile(r"(?:(?<=\w{4})|(?<=[MSDE]T|TC)|(?<=\dZ))\.\s(?!\d)|\.\s*$|[;\n)\]*]", re.IGNORECASE)
CLOCK = re.compile(r"(?<![\d:+-])\d{1,2}(?::\d\d| ?[ap]\.?m\b)", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:[\s:,–-]|(?:until|till|to|for|release|publication|lifts|lifted|ends|expires|extended|at|on|bis|hasta)\b)*",
    re.IGNORECASE,
)
_ZONE = r"(?:GMT|UTC|[ECMP][SD]?T|CES?T|[BIJK]ST|Z)\b"
_ANY_CLOCK = re.compile(
    r"(?<![\d:.])(\d{1,2}(?::\d\d){1,2}|\d{1,2}\.\d\d(?![.\d])"
    rf"|\d{{1,4}}(?= ?(?:[ap]\.?m\b|uhr|h(?:rs?|\d\d)?\b|[시時]|{_ZONE})))"
    rf"(?:\.\d+|h\d\d)? ?(?:([ap])\.?m\b\.?)? ?((?:GMT|UTC)? ?[+-]\d\d?(?::?\d\d)?|{_ZONE})?",
    re.IGNORECASE,
)
_FIGURED_DATE = re.compile(r"\d[./-]\d\d?[./-]\d|\d/\d|\d ?[日일]")
_CHANGED = re.compile(
    r"exten[ds]|postpon|delay|moved|pushed|put back|changed|\bnew embargo|reinstat"
    r"|verlänger|verschob|prolong|연장|延長",
    re.IGNORECASE,
)
_ENDLESS = re.compile(r"further notice|indefinite|\btb[acd]\b|auf weiteres|nuevo aviso|nouvel ordre", re.IGNORECASE)
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"


def certain_time(words: str, order: DateOrder | None) -> datetime | None:
    """Only one whole date with one clock time and its zone. Any further figure may be another release time."""
    stated, rest = _first_clause(words)
    moment = _parsed(stated, order) if len(CLOCK.findall(stated)) == 1 and not re.search(r"\d", rest) else None
    return moment if isinstance(moment, datetime) and moment.tzinfo else None


def names_a_day(words: str) -> bool:
    return bool(_FIGURED_DATE.search(words) or _named(words))


def may_mean(before: str, after: str, known: datetime, order: DateOrder | None) -> bool:
    """Whether the words around a mention give no sign of a later time. Today's date plays no part."""
    stated, rest = _first_clause(after)
    dated = [clause for clause in CLAUSE_END.split(rest) if CLOCK.search(clause) or names_a_day(clause)]
    words = " ; ".join([CLAUSE_END.split(before)[-1], stated, *dated]).lower().replace("noon", " 12:00")
    if _ENDLESS.search(after) or (_CHANGED.search(before + after) and not names_a_day(words)):
        return False
    if not dated and (day := _parsed(stated, order)) and (known.date() - date(day.year, day.month, day.day)).days > 1:
        return True
    local = []
    for clock, half, zone in _ANY_CLOCK.findall(words):
        said = _parsed(f"2000-01-01 {clock.replace('.', ':')} {half and half + 'm'} {zone}".upper(), None)
        if isinstance(said, datetime) and said.tzinfo:
            local.append(known.astimezone(said.tzinfo))
            if said.time() > local[-1].time():
                return False
    figures = {int(figure) for figure in re.findall(r"\d+", _ANY_CLOCK.sub(" ", words))}
    parts = [(day.day, day.month, day.year, day.year % 100) for day in local or [known]]
    names = {name for day in local or [known] for name in (_MONTHS.split()[day.month - 1], _weekday(day))}
    is_that_day = not figures or any(day in figures or figures == {year} for day, _, year, _ in parts)
    return is_that_day and figures <= set().union(*parts) and _named(words) <= names


def _weekday(day: date) -> str:
    return _WEEKDAYS.split()[day.weekday()]


def _first_clause(words: str) -> tuple[str, str]:
    lead_in = _LEAD_IN.match(words[:NEAR])
    stated, *rest = CLAUSE_END.split(words[lead_in.end() if lead_in else 0 :], 1)
    return stated, "".join(rest)


def _parsed(words: str, order: DateOrder | None) -> date | None:
    with suppress(ValueError):
        return parse_date(words, order)
    return None


def _named(words: str) -> set[str]:
    """The months and weekdays, in English. "May" is one only beside a figure."""
    words = re.sub(r"(?<!\d )(?<!\d[a-z]{2} )\bmay\b(?! \d)", "", words.lower())
    return {_calendar()[word] for word in re.findall(r"[^\W\d]+", words) if word in _calendar()}


@cache
def _calendar() -> dict[str, str]:
    from dateparser.languages.loader import default_loader

    return {
        spelling: name
        for language in (*LANGUAGES, "en")
        for name in f"{_MONTHS} {_WEEKDAYS}".split()
        for spelling in default_loader.get_locale(language).info[name]
        # Short forms such as "do" and "set" are also English words.
        if len(spelling) > (2 if language == "en" else 3)
    }
