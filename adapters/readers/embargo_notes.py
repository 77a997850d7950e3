"""An embargo that is announced in words, as in a note to editors."""

import re
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from sumgate.adapters.readers.embargo_times import CLAUSE_END, CLOCK, NEAR, certain_time, may_mean, names_a_day
from sumgate.adapters.readers.options import DateOrder

_MOST_MENTIONS = 20
_OPENING = re.compile(
    r"\W{0,4}(?:strictly )?(?:embargoed:? (?:until|till|for release)|(?:under )?embargo:? until|hold for release"
    r"|not for (?:publication|release) (?:before|until))\b(.{0,80})",
    re.IGNORECASE,
)
_IT = r"(?: (?:this|these|the|it|story|stories|article|copy|item|piece|report|text|release|publication|off|back)){0,3}"
_BEFORE = r" (?:before|until|till|prior to|earlier than)"
_MENTION = re.compile(
    rf"embargo(?:ed)?|embargad[oa]|sperre?frist|엠바고|エンバーゴ|解禁"
    rf"|\b(?:with)?h[oe]ld{_IT} (?:for release|until|till)"
    rf"|(?:not|n['’]t) (?:for|to be|be) (?:publi|releas|use|broadcast)\w{{0,9}}(?:,? \w{{1,12}}){{0,4}}?{_BEFORE}"
    r"|(?:\bnot|n['’]t|\bno) (?:to )?(?:publi(?:sh|cation)(?:,? \w{1,12}){0,5}?"
    rf"|(?:release|use|run|post)(?: or \w{{1,12}})?{_IT}){_BEFORE}"
    rf"|\b(?:publish|release){_IT} (?:only after|no earlier than)"
    r"|\bfor (?:release|publication) (?:at|after|on(?! (?:all |any |the )?(?:platform|channel|web|social|print)))\b"
    r"|(?:frei (?:ab|für)|nicht vor) (?=\d)",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"\b(?:(?:no|not|no longer|without|lifts|removes|ohne|keine|sin|sans)(?: under| an?| the)? |un-?|non-?)$", re.I
)
_OVER = re.compile(
    r"[ :-]{1,3}(?:(?:is|has|was|now|been|ist) ){0,3}"
    r"(?:(?:lifted|removed|expired|aufgehoben|levantado|levé|해제)"
    r"(?: early)?(?: by \D.*| (?:so|and) .*"
    r"|(?:(?<=was lifted)|(?<=been lifted)|(?<=expired)) at [\d:.]+ ?(?:[ap]\.?m\.?)? ?(?:[A-Z]{1,3}T|UTC)?)?"
    r"|over|none|no|n/a|keine|nein)\s*(?:[.;,:!|()\n*]|[–—-]+ |$)",
    re.IGNORECASE,
)
_PENDING = re.compile(
    r"\b(?:until|till|bis|hasta|before|after|when|once|only|except|still|noon|midnight|tonight|tomorrow|lifts)\b",
    re.IGNORECASE,
)
# "Adds comment on the oil embargo" is about the news. In Spanish, "sin embargo" is denied above.
_GOODS = r"\b(?:oil|gas|coal|fuel|arms|weapons|trade|grain|economic|transfer|exports?|imports?)\b"
_NAME = r"(?-i:[A-Z][a-z]+|U\.?[SN]\.?|EU)"
_TRADE = re.compile(
    rf"{_GOODS} @|@ (?:against|background|reaction|explainer|began)"
    rf"|\w @ on (?:\S+ )?{_GOODS}(?! (?:figures|data|report|story))",
    re.IGNORECASE,
)
_NAMED = re.compile(rf"\b(?:on|about|over|of) (?:the )?{_NAME} @|\w @ on (?:the )?{_NAME}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Announcement:
    before: str
    mention: str
    after: str
    time: datetime | None = None
    """If it is certain."""

    @property
    def words(self) -> str:
        return self.mention + self.after

    def may_mean(self, known: datetime | None, order: DateOrder | None) -> bool:
        return known is not None and may_mean(self.before, self.after, known, order)


def opening_line(text: str) -> Announcement | None:
    """The announcement that a body or a title opens with."""
    found = _OPENING.match(text)
    # What follows the first clause is the story, with dates of its own.
    return Announcement("", text[: found.start(1)], CLAUSE_END.split(found[1])[0]) if found else None


def announcements(note: str, order: DateOrder | None) -> list[Announcement]:
    mentions = list(islice(_MENTION.finditer(note), _MOST_MENTIONS + 1))
    found = []
    for mention in mentions:
        before, after = note[max(0, mention.start() - 40) : mention.start()], note[mention.end() :]
        if len(mentions) > _MOST_MENTIONS:
            found.append(Announcement(before, mention[0], after[:NEAR]))
        elif not _is_harmless(before, mention[0], after[:NEAR]):
            found.append(Announcement(before, mention[0], after[:NEAR], certain_time(after, order)))
    return found


def tells_when(words: str) -> bool:
    return bool(_PENDING.search(words) or re.search(r"\d{4}", words) or CLOCK.search(words) or names_a_day(words))


def _is_harmless(before: str, word: str, after: str) -> bool:
    clause = CLAUSE_END.split(after)[0]
    if _DENIED.search(before):
        return not re.match(r" (?:until|till)\b", after, re.IGNORECASE)
    if _OVER.match(after):
        return not (_PENDING.search(clause) or names_a_day(clause))
    if word.lower() != "embargo":
        return False
    around = f"{before}@{after}"
    if _TRADE.search(around):
        return not (_PENDING.search(clause) or CLOCK.search(clause))
    return bool(_NAMED.search(around)) and not tells_when(after)
