"""English words, reduced to what two sentences can be said to share."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_CAPITALIZED = re.compile(r"\b[A-Z][^\W\d_]+")
_CLITIC = re.compile(r"['’](?:s|re|ve|ll|d|m)\b")
_LONGEST_WORD = 40
_FUNCTION_WORDS = """
    a about above according across additionally after again against all along also although am among an and another any
    are around article as at be because been before being below between both but by can could despite did do does doing
    down due during each either even ever for from further furthermore had has have having he her here hers herself him
    himself his how however i if in including into is it its itself just may me meanwhile might more moreover most mr
    mrs ms much must my no nor not now of off on once one only onto or other our out over overall own per s said same
    say says she should since so some still such t than that the their them themselves then there these they this those
    though through to too under until up upon very was we were what when where whether which while who whom whose why
    will with within would yet you your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


def words(text: str) -> list[str]:
    """In lower case, without accents."""
    if not text.isascii():
        text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return _WORD.findall(_CLITIC.sub("", text.lower()))


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [stem(word) for word in words(text) if word not in FUNCTION_WORDS]


def names(text: str) -> set[str]:
    """The terms written with a capital, which takes in a sentence's first word."""
    return set(terms(" ".join(_CAPITALIZED.findall(text))))


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    if word[0].isdigit() or len(word) > _LONGEST_WORD:
        return word.replace(",", "")
    # A stemmer holds the word that it is working on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))
