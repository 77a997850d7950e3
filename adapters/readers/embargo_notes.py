"""An embargo that is announced in words, as in a note to editors."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import islice

from sumgate.adapters.readers.dates import parse_date
from sumgate.adapters.readers.options import DateOrder

_MOST_MENTIONS = 20
_NEAR = 160
_OPENING = re.compile(
    r"\W{0,4}(?:strictly )?(?:embargoed:? (?:until|till|for release)|(?:under )?embargo:? until|hold for release"
    r"|not for (?:publication|release) (?:before|until))\b.{0,80}",
    re.IGNORECASE,
)
_MENTION = re.compile(
    r"embargo(?:ed)?|embargad[oa]|sperre?frist|엠바고|エンバーゴ|解禁|hold (?:for release|until|till)"
    r"|not (?:for|to be|be) (?:publi|releas|use|broadcast)\w{0,9}(?: or \w{1,12})? (?:before|until|till|prior to)"
    r"|(?:do not|don['’]t) (?:publish|release|use|run)(?: or \w{1,12})? (?:before|until|till|prior to)"
    r"|for (?:release|publication) (?:at|on|after)\b|(?:frei (?:ab|für)|nicht vor) (?=\d)",
    re.IGNORECASE,
)
_DENIED = re.compile(r"\b(?:no|not|no longer|without|lifts|removes|ohne|keine|sin|sans)(?: under| an?| the)? $", re.I)
_OVER = re.compile(
    r"[ :-]{1,3}(?:(?:is|has|was|now|been|ist) ){0,3}"
    r"(?:lifted|removed|expired|over|none|aufgehoben|levantado|levé|해제)\s*(?:[.;,)\n*]|$)",
    re.IGNORECASE,
)
# "Adds comment on the oil embargo" is about the news. In Spanish, "sin embargo" is denied above.
_SUBJECT_BEFORE = re.compile(
    r"\b(?:oil|gas|arms|weapons|trade|grain|economic|transfer|export|import|(?:on|about|over) (?:the )?(?!the )\S+) $",
    re.IGNORECASE,
)
_SUBJECT_AFTER = re.compile(r" (?:against|on) (?!(?:this|the|all|it|\w+day)\b)[^\W\d]+(?![^.;\n]*\d)", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:[\s:,–-]|(?:until|till|to|for|release|publication|lifts|ends|expires|at|on|bis|hasta)\b)*", re.IGNORECASE
)
_CLAUSE_END = re.compile(r"(?:(?<=\w{4})|(?<=[MSDE]T|TC)|(?<=\dZ))\.\s(?!\d)|\.\s*$|[;\n)\]*]", re.IGNORECASE)
_CLOCK = re.compile(r"(?<![\d:+-])\d{1,2}(?::\d\d| ?[ap]\.?m\b)", re.IGNORECASE)


def opening_line(text: str) -> str | None:
    """The announcement that a body or a title opens with."""
    return found[0] if (found := _OPENING.match(text)) else None


def announcements(note: str, order: DateOrder | None) -> list[tuple[str, datetime | None]]:
    """The words of each, and its time if that is certain."""
    mentions = list(islice(_MENTION.finditer(note), _MOST_MENTIONS + 1))
    if len(mentions) > _MOST_MENTIONS:
        return [(note[mentions[0].start() :][:_NEAR], None)]
    found = []
    for mention in mentions:
        before, after = note[max(0, mention.start() - 40) : mention.start()], note[mention.end() :]
        if not (_DENIED.search(before) or _OVER.match(after) or _is_subject(mention[0], before, after[:_NEAR])):
            found.append((mention[0] + after[:_NEAR], _time(after, order)))
    return found


def _is_subject(word: str, before: str, after: str) -> bool:
    timed = _CLOCK.search(after)
    return (
        word.lower() == "embargo" and not timed and bool(_SUBJECT_BEFORE.search(before) or _SUBJECT_AFTER.match(after))
    )


def _time(words: str, order: DateOrder | None) -> datetime | None:
    """Only one whole date with one clock time and its zone. Any further figure may be another release time."""
    lead_in = _LEAD_IN.match(words[:_NEAR])
    stated, *rest = _CLAUSE_END.split(words[lead_in.end() if lead_in else 0 :], 1)
    if len(stated) <= _NEAR and len(_CLOCK.findall(stated)) == 1 and not re.search(r"\d", "".join(rest)):
        with suppress(ValueError):
            moment = parse_date(stated, order)
            return moment if isinstance(moment, datetime) and moment.tzinfo else None
    return None
