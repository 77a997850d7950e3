"""Whether the source supports each sentence: entailment, weighed with what the words themselves show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sumgate.adapters.providers.local.copies import Copies
from sumgate.adapters.providers.local.models import Inference, entailment
from sumgate.adapters.providers.local.passages import Passages, pieces
from sumgate.adapters.providers.local.terms import terms
from sumgate.schemas.source import Draft, Source
from sumgate.schemas.verdict import Finding, Support

PASS_MARK = 0.5
_ANNOUNCEMENT = re.compile(r"(?:sure\W+)?here(?:['’]s| is) (?:a|the|my) [\w -]{0,30}summary[^:\n]{0,80}:\s*", re.I)
_FRAME = re.compile(r"the (?:article|report|story) (?:also )?(?:states|notes|says|reports|mentions) that ", re.I)


@dataclass(frozen=True, slots=True)
class Ruling:
    support: float
    verdict: Support = "supported"
    problem: str = ""
    copied: bool = False


def rule_on(source: Source, draft: Draft, findings: Sequence[Finding] = ()) -> list[Ruling]:
    copies, passages = Copies(source), Passages(source)
    rulings, previous = [], ""
    for sentence in draft.sentences:
        if (place := copies.place_of(sentence.text)) is None:
            rulings.append(min((_test(c, passages) for c in claims_of(sentence.text)), key=lambda r: r.support))
        elif problem := copies.problem(place, previous):
            rulings.append(Ruling(0.4, "unsupported", problem))
        else:
            rulings.append(Ruling(1.0, copied=True))
        previous = sentence.text
    return rulings


def claims_of(sentence: str) -> list[str]:
    text = " ".join(sentence.split())
    for opening in (_ANNOUNCEMENT, _FRAME):
        if match := opening.match(text):
            text = text[match.end() :]
    return list(pieces(text))


def looks(claim: str, passages: Passages) -> list[Inference]:
    close, wide = passages.premises(claim)
    return [entailment().infer(close, claim)]


def _test(claim: str, passages: Passages) -> Ruling:
    if not terms(claim):
        return Ruling(1.0)
    best = max(looks(claim, passages))
    if best.entailed >= PASS_MARK:
        return Ruling(best.entailed)
    if best.contradicted > 0.5:
        return Ruling(best.entailed, "contradicted", "the source says otherwise")
    return Ruling(best.entailed, "unsupported", "the source does not say this")
