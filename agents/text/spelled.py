"""Finding numbers that are written in words."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sumgate.agents.text.figure_words import IMPLIED, KOREAN_ONES, KOREAN_TENS, scales
from sumgate.agents.text.numerals import HAN_DIGIT_SIGNS, read_powers, read_words

_WORD = re.compile(r"[^\W\d_]+")
_NEXT_WORD = re.compile(r"(?: - |[ -])([^\W\d_]+)")
_JOINERS = frozenset({"and", "point", "y", "coma", "et", "virgule", "e", "vírgula", "und", "komma"})
_MOST_WORDS = 10
_LONGEST_WORD = 60
_VAGUE = frozenset({"hundreds", "thousands", "cientos", "miles", "ciento", "cento", "cents", "o", "oh", "nought"})
_ALSO_WORDS = {"fr": {"neuf"}, "de": {"acht", "null"}, "pt": {"dos"}, "it": {"sei"}, "en": {"zero"}}


class Spelled(NamedTuple):
    start: int
    end: int
    value: float
    implied: bool
    """It may be no number at all: `one`, `second`, `pair`."""
    ordinal: bool = False


def find_spelled(text: str, language: str) -> Iterator[Spelled]:
    """The numbers in lower-case text. `million` and its like are left for the caller."""
    if language == "ko":
        return _korean(text)
    if language in ("ja", "zh"):
        return _han(text)
    return _alphabetic(text, language)


@cache
def _large(language: str) -> dict[str, float]:
    return {word: size for word, size in scales(language).items() if size > 1000}


def _alphabetic(text: str, language: str) -> Iterator[Spelled]:
    implied, large = IMPLIED.get(language, {}), _large(language)
    numbers = {
        word
        for word in _WORD.findall(text)
        if (len(word) < _LONGEST_WORD and read_words(word, language)) or word in implied or word in large
    } - _VAGUE
    if not numbers:
        return
    done = 0
    for word in _WORD.finditer(text):
        if word[0] not in numbers or (start := word.start()) < done:
            continue
        if word[0] in large:
            # Empty, so that the caller reads the word as the scale of `a million`.
            yield Spelled(start, start, 1, implied=True)
        elif number := _longest(text, start, word.end(), language):
            done = number.end
            yield number
        elif word[0] in implied:
            yield Spelled(start, word.end(), implied[word[0]], implied=True)


def _longest(text: str, start: int, end: int, language: str) -> Spelled | None:
    ends = [end]
    while len(ends) < _MOST_WORDS and (after := _NEXT_WORD.match(text, ends[-1])):
        word = after[1][:_LONGEST_WORD]
        if word in _large(language) or not (word in _JOINERS or read_words(word, language)):
            break
        ends.append(after.end())
    for end in reversed(ends):
        words = text[start:end].replace(" - ", "-")
        if reading := read_words(words, language):
            value, ordinal = reading
            implied = ordinal or value == 1 or words in _ALSO_WORDS.get(language, ())
            return Spelled(start, end, value, implied, ordinal)
    return None


@cache
def _korean_pattern() -> re.Pattern[str]:
    ones, tens = ("|".join(sorted(words, key=len, reverse=True)) for words in (KOREAN_ONES, KOREAN_TENS))
    counter = "명|개|번|차례|마리|살|곳|건|배|달|시간|가지|대|척|채|권|원|년"
    return re.compile(
        rf"(?<![가-힣\d])(?:(?=[가-힣])({tens})?({ones})?(?:(?<=[틀흘새름루둘셋넷])|(?= ?(?:{counter})))(?<=[가-힣])"
        rf"|((?:[일이삼사오육칠팔구]?[십백천만억조]){{1,8}})(?=여? ?(?:{counter})))"
    )


def _korean(text: str) -> Iterator[Spelled]:
    for found in _korean_pattern().finditer(text):
        tens, ones, sino = found.groups()
        value = read_powers(sino)[0] if sino else KOREAN_TENS.get(tens, 0) + KOREAN_ONES.get(ones, 0)
        # Most of these syllables also begin ordinary words; a space before the counter marks a number.
        spaced = text.startswith(" ", found.end())
        yield Spelled(*found.span(), value, implied=value == 1 or not spaced or len(sino or "..") < 2)


_HAN_NUMBER = re.compile(rf"(?<![\d数數几何])[{HAN_DIGIT_SIGNS}十百千][{HAN_DIGIT_SIGNS}十百千万萬億亿兆]{{0,24}}")
_HAN_COUNTER = re.compile("[人名件円元年歳岁個个台回社隻棟]|ドル|美元|パーセント")


def _han(text: str) -> Iterator[Spelled]:
    for found in _HAN_NUMBER.finditer(text):
        value = read_powers(found[0])[0]
        counted = _HAN_COUNTER.match(text, found.end()) or text.endswith("分之", 0, found.start())
        yield Spelled(*found.span(), value, implied=value == 1 or not counted or text.startswith("分之", found.end()))
