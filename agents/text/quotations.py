"""Finding what stands in quotation marks, among apostrophes, feet and inches."""

import re

from sumgate.agents.text.words import UNSPACED_FROM

_MARK = re.compile(r"[\"“”„«»‹›「」『』｢｣〝〞〟＂‘’‚'`](?:(?<=`)`|(?<=')')?")
_CLOSERS = {
    '"': ('"', "”", "''"),
    "“": ("”", '"', "''", "“"),
    "”": ("”",),
    "``": ("''", '"', "”"),
    "''": ("''",),
    "„": ("“", "”", '"'),
    "«": ("»",),
    "»": ("«",),
    "‹": ("›",),
    "›": ("‹",),
    "｢": ("｣",),
    "〝": ("〟", "〞"),
    "＂": ("＂",),
    "「": ("」",),
    "『": ("』",),
    "'": ("'", "’"),
    "‘": ("’", "'"),
    "‚": ("‘", "’"),
    "`": ("'", "’", "`"),
}
SINGLE_MARKS = "'‘‚`"
_CLIPPED = re.compile(r"(?:s|re|ll|ve|d|m|t|em|n|til|\d\ds?)\b(?!['’](?!\s?roll))", re.IGNORECASE)
_CLOSES_LATER = re.compile(r"(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,400}+(?<=\S)['’](?!\w)")
_FEET = re.compile(r"\d['’] ?\d\d?$")
_LONGEST = 3000


def find_quotations(text: str) -> list[tuple[int, int]]:
    """The start and end of the words inside each outermost pair of marks."""
    closed: list[tuple[int, int]] = []
    opened: list[tuple[str, int]] = []
    for found in _MARK.finditer(text):
        mark, (start, end) = found[0], found.span()
        before, after = text[start - 1 : start] or " ", text[end : end + 1] or " "
        if _joins(before) and _joins(after) and mark in ("'", "’", "`"):
            continue
        leading = (before.isspace() or before in "([—–-:\"“‘'") and (after.isalnum() or after in "$£€¿¡[")
        depth = next((at for at in reversed(range(len(opened))) if mark in _CLOSERS[opened[at][0]]), None)
        if depth is not None and not (leading and mark in "\"'“`"):
            first = opened[depth][1]
            if _is_part_of_a_word(text, start, end):
                continue
            del opened[depth:]
            if start - first <= _LONGEST:
                while closed and closed[-1][0] > first:
                    closed.pop()
                closed.append((first, start))
        elif mark in _CLOSERS and _opens(mark, before, after, text, end):
            # A second opening mark means that the first was never closed.
            opened = [*(other for other in opened if other[0] != mark), (mark, end)]
    return closed


def _is_part_of_a_word(text: str, start: int, end: int) -> bool:
    """A plural's apostrophe or the inches of 5'3", inside a quotation that closes later."""
    if text[start] == '"':
        return bool(_FEET.search(text, max(start - 5, 0), start)) and '"' in text[end : end + 200]
    return text[start - 1 : end] in ("s'", "s’") and bool(_CLOSES_LATER.match(text, end))


def _joins(character: str) -> bool:
    """Korean and Japanese words touch their quotation marks, so only alphabets make an apostrophe."""
    return character.isalnum() and character < UNSPACED_FROM


def _opens(mark: str, before: str, after: str, text: str, end: int) -> bool:
    if mark in ("'", "‘"):
        return not (_joins(before) or before in ".,!?" or after.isspace() or _CLIPPED.match(text, end))
    if mark in ('"', "''", "”", "»", "›"):
        return not (_joins(before) or before in ".!?") and (mark == '"' or not after.isspace())
    return True
