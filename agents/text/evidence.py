"""Finding the units that each sentence rests on, by the rare words that they share."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter

from sumgate.agents.text.words import HAN, HANGUL, KANA, spaced

_CJK = re.compile(f"[{HAN}{KANA}{HANGUL}]")
_CJK_TERM = re.compile(rf"(?=([{HAN}{KANA}{HANGUL}]{{2}}))|(\d+|[^\W\d_{HAN}{KANA}{HANGUL}]+)")
_ENDINGS = ("ing", "ed", "es", "en", "as", "os", "s", "e", "a", "o")
_COMMON = frozenset(
    "the and for that with was were has have had his her its their from are been this who which after said also but "  # noqa: SIM905
    "los las del que por con una para der die das und den von mit les des".split()
)
_LONGEST_WORD = 40
_MOST_UNITS = 4
_MOST_HOLDERS = 50
"""A word that is in more units than this points to none of them."""
_WORTHWHILE = 0.12
"""The share of a sentence that one more unit must cover to be cited."""
_weight, _clipped = itemgetter(1), itemgetter(slice(_LONGEST_WORD))


def find_evidence(sentences: Sequence[str], units: Sequence[str]) -> list[list[int]]:
    """For each sentence, the positions of a few units that between them cover it; at least one, if there is one."""
    if not units:
        return [[] for _ in sentences]
    copies = set(sentences).intersection(units)
    wanted = {sentence: terms(sentence) for sentence in sentences if sentence not in copies}
    holders = _holders(wanted, units) if wanted else {}
    return [
        _cover(filter(None, map(holders.get, wanted[sentence])), len(units))
        if sentence in wanted
        else [units.index(sentence)]
        for sentence in sentences
    ]


def _holders(wanted: dict[str, list[str]], units: Sequence[str]) -> dict[str, set[int]]:
    """The units that have each of the sentences' terms."""
    stems: dict[str, str] = {}
    for sentence in wanted.values():
        for stem in sentence:
            stems.update(_forms(stem))
    unspaced = any(not sentence.isascii() and _CJK.search(sentence) for sentence in wanted)
    holders: dict[str, set[int]] = defaultdict(set)
    for place, words in enumerate(map(_cjk_words, units) if unspaced else _words_of_each(units)):
        for form in stems.keys() & words:
            holders[stems[form]].add(place)
    return holders


def terms(text: str) -> list[str]:
    """Word stems, numbers, and pairs of characters where words have no edges or take particles."""
    words = _cjk_words(text) if not text.isascii() and _CJK.search(text) else spaced(text.lower()).split()
    return list(dict.fromkeys(filter(None, map(_stem, map(_clipped, words)))))


def _cjk_words(text: str) -> list[str]:
    return [pair or word for pair, word in _CJK_TERM.findall(text.lower())]


def _words_of_each(units: Sequence[str]) -> Iterable[list[str]]:
    joined = "\0".join(units)
    if joined.count("\0") >= len(units):
        joined = "\0".join(unit.replace("\0", " ") for unit in units)
    return map(str.split, spaced(joined.lower()).split("\0"))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    if word in _COMMON or (len(word) < 3 and word.isascii() and not word.isdecimal()):
        return ""
    return next((word[: -len(end)] for end in _ENDINGS if word.endswith(end) and len(word) - len(end) >= 3), word)


@lru_cache(maxsize=10_000)
def _forms(stem: str) -> dict[str, str]:
    """The words that have this stem. Listing them for a summary is cheaper than stemming an article."""
    return dict.fromkeys((stem, *(stem + ending for ending in _ENDINGS if len(stem) >= 3)), stem)


@lru_cache(maxsize=256)
def _weights(count: int) -> list[float]:
    """What a term is worth, by how many of the `count` units have it."""
    return [0, *(math.log(1 + count / held) for held in range(1, _MOST_HOLDERS + 1))]


def _cover(holders: Iterable[set[int]], count: int) -> list[int]:
    weights = _weights(count)
    wanted = [(units, weights[len(units)]) for units in holders if len(units) <= _MOST_HOLDERS]
    worthwhile = _WORTHWHILE * sum(map(_weight, wanted))
    chosen: list[int] = []
    while wanted and len(chosen) < _MOST_UNITS and sum(map(_weight, wanted)) >= worthwhile:
        gains: dict[int, float] = {}
        for units, weight in wanted:
            for unit in units:
                gains[unit] = gains.get(unit, 0.0) + weight
        best = max(sorted(gains), key=gains.__getitem__)
        if chosen and gains[best] < worthwhile:
            break
        chosen.append(best)
        wanted = [term for term in wanted if best not in term[0]]
    return sorted(chosen) or [0]
