"""Whether the source supports each sentence: entailment, weighed with what the words themselves show."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten

from sumgate.adapters.providers.local.copies import SPEAKER_GONE, Copies
from sumgate.adapters.providers.local.disputes import lost_allegation, lost_opinion
from sumgate.adapters.providers.local.grade import probability
from sumgate.adapters.providers.local.models import entailment
from sumgate.adapters.providers.local.passages import Passages, pieces
from sumgate.adapters.providers.local.terms import names, terms
from sumgate.schemas.source import Draft, Source
from sumgate.schemas.verdict import Finding, Support

_PASS_MARK = 0.5
_BROKEN_RULE = 0.25
_CONVINCED, _UNCONVINCED = 0.9, 0.5
# These weights are in log-odds. docs/local-models.md says which articles they were set on.
_BAR = 0.3
_DOUBTS = {"figure": 3.0, "quotation": 3.0, "name": 3.0, "hedge": 3.0, "qualifier": 1.0}
_NEW_NAME, _NEW_TERM, _MOST_NEW_TERMS = 1.5, 0.25, 6
_ALLOWANCE, _MOST_ALLOWED_FOR = 3.0, 8
_SOFTENING = 3.0
"""The model is far surer than it is right. This spreads `support` over its range and moves no verdict."""

_CHAT = (
    r"(?:a|the|my|this|of|in|within|under|about|or|less|you|requested|news|article|story|passage|brief|short|concise"
    r"|summary|covering|core|pieces|information|described|words?|\d+),?"
)
_ANNOUNCEMENT = re.compile(rf"(?:sure\b[!,.]?\s*)?(?:here(?:['’]s| is)(?:[ -]{_CHAT}){{2,20}}:)?", re.I)
_FRAME = re.compile(r"\s*the (?:article|report|story) (?:also )?(?:states|notes|says|reports|mentions) that ", re.I)


@dataclass(frozen=True, slots=True)
class Ruling:
    support: float
    verdict: Support = "supported"
    problem: str = ""
    copied: bool = False


def rule_on(source: Source, draft: Draft, findings: Sequence[Finding] = ()) -> list[Ruling]:
    copies, passages = Copies(source), Passages(source)
    places = [copies.place_of(sentence.text) for sentence in draft.sentences]
    # A summary is as weak as its weakest sentence, so each further test is another chance of a false alarm.
    allowance = _ALLOWANCE * math.log(min(max(places.count(None), 2), _MOST_ALLOWED_FOR) / 2)
    rulings, previous = [], ""
    for number, (sentence, place) in enumerate(zip(draft.sentences, places, strict=True), 1):
        if place is not None:
            problem = copies.problem(place, previous)
            rulings.append(Ruling(_BROKEN_RULE, "unsupported", problem) if problem else Ruling(1.0, copied=True))
        elif copies.lifts_quotation(sentence.text):
            rulings.append(Ruling(_BROKEN_RULE, "unsupported", SPEAKER_GONE))
        else:
            doubts = [found for found in findings if found.sentence == number and found.check in _DOUBTS]
            tested = (_test(claim, passages, doubts, allowance) for claim in _claims(sentence.text))
            rulings.append(min(tested, key=lambda ruling: ruling.support))
        previous = sentence.text
    return rulings


def _claims(sentence: str) -> list[str]:
    """Chat around a summary is the checks' business, and claims nothing about the source."""
    text = " ".join(sentence.split())
    for opening in (_ANNOUNCEMENT, _FRAME):
        if match := opening.match(text):
            text = text[match.end() :].lstrip()
    return list(pieces(text))


def _test(claim: str, passages: Passages, doubts: Sequence[Finding], allowance: float) -> Ruling:
    if not any(map(str.isalnum, claim)):
        return Ruling(1.0)
    close, narrow = passages.premises(claim)
    first = entailment().infer(close, claim)
    best = first if first.entailed >= _CONVINCED else max(first, entailment().infer(narrow, claim))
    entailed = (_log_odds(first.entailed) + _log_odds(best.entailed)) / 2
    if best.entailed < _UNCONVINCED:
        entailed = (entailed + _log_odds(entailment().infer(passages.wide_premise(claim), claim).entailed)) / 2
    new = set(terms(claim)) - passages.counts.keys()
    log_odds = (
        entailed
        - _BAR
        + allowance * (1 - best.contradicted)
        - _NEW_TERM * min(len(new), _MOST_NEW_TERMS)
        - _NEW_NAME * bool(new & names(claim[1:]))
        - sum(_DOUBTS[check] for check in {doubt.check for doubt in doubts})
    )
    support = probability(log_odds / _SOFTENING)
    nearest = shorten(narrow, 240, placeholder="…")
    if support >= _PASS_MARK:
        for lost, what in ((lost_allegation, "an allegation"), (lost_opinion, "someone's opinion")):
            if lost(claim, passages.texts):
                return Ruling(_BROKEN_RULE, "unsupported", f"the source has this only as {what}: “{nearest}”")
        return Ruling(support)
    if best.contradicted > 0.5:
        return Ruling(support, "contradicted", f"the source says: “{nearest}”")
    if doubts and best.entailed > 0.5:
        return Ruling(support, "unsupported", doubts[0].message.rstrip("."))
    return Ruling(support, "unsupported", f"the nearest that the source comes is: “{nearest}”")


def _log_odds(chance: float) -> float:
    bounded = min(max(chance, 1e-5), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))
