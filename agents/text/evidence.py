"""Finding the units that a sentence rests on, by the rare words that they share."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from sumgate.agents.text.words import HAN, HANGUL, KANA

_TERM = re.compile(rf"(?=([{HAN}{KANA}{HANGUL}]{{2}}))|(\d[\d.,]*\d|\d|[^\W\d_{HAN}{KANA}{HANGUL}]{{3,}})")
_PLAIN_TERM = re.compile(r"\d[\d.,]*\d|\d|[a-z]{3,}")
_STEM = 6
_COMMON = frozenset(
    "the and for that with was were has have had his her its their from are been this who which after said also but "
    "los las del que por con una para der die das und den von mit les des".split()  # noqa: SIM905
)
_MOST_UNITS = 4
_MOST_TERMS = 120
_MOST_SEARCHED = 50_000_000
"""Characters that one draft may have searched. Only a draft far past any word limit comes near."""


class EvidenceFinder:
    def __init__(self, texts: Sequence[str]) -> None:
        lowered = [text.lower() for text in texts]
        self._text = "\n".join(lowered)
        self._ends = list(accumulate(len(text) + 1 for text in lowered))
        self._holders: dict[str, list[int]] = {}

    def find(self, sentence: str) -> list[int]:
        """The positions of a few units that between them cover the sentence; never none, if there are units."""
        if not self._ends:
            return []
        wanted = [
            (holders, math.log(1 + len(self._ends) / len(holders)))
            for term in terms(sentence)
            if (holders := self._holders_of(term))
        ]
        worthwhile = 0.12 * sum(weight for _, weight in wanted)
        chosen: list[int] = []
        while wanted and len(chosen) < _MOST_UNITS:
            gains: dict[int, float] = {}
            for holders, weight in wanted:
                for unit in holders:
                    gains[unit] = gains.get(unit, 0) + weight
            best = max(gains, key=gains.__getitem__)
            if chosen and gains[best] < worthwhile:
                break
            chosen.append(best)
            wanted = [term for term in wanted if best not in term[0]]
        return sorted(chosen) or [0]

    def _holders_of(self, term: str) -> list[int]:
        if (holders := self._holders.get(term)) is not None:
            return holders
        text, ends = self._text, self._ends
        if len(self._holders) * len(text) > _MOST_SEARCHED:
            return []
        holders = self._holders[term] = []
        at = text.find(term)
        while at >= 0:
            if text[at - 1 : at].isalnum() and term.isascii() and text[at - 1].isascii():
                at = text.find(term, at + 1)
            else:
                holders.append(unit := bisect_right(ends, at))
                at = text.find(term, ends[unit])
        return holders


def terms(sentence: str) -> list[str]:
    """Word stems, numbers, and pairs of characters where words have no edges or take endings."""
    lowered = sentence.lower()
    words = _PLAIN_TERM.findall(lowered) if lowered.isascii() else [a or b for a, b in _TERM.findall(lowered)]
    return list(dict.fromkeys(word[:_STEM] for word in words if word not in _COMMON))[:_MOST_TERMS]
