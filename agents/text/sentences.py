"""Sentence boundaries: sentencex, corrected where news copy trips it."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from sumgate.agents.text.words import encodable

LIST_MARKER = re.compile(r"[ \t]*(?:[-*•‣·–]|\(?\d{1,2}[.)])[ \t]+")
_LONGEST = 700
_WINDOW = 10_000
_WRAP_WIDTH = 100
_FULL_STOP = re.compile(r"[.!?。！？](?:(?<=[。！？])|(?<=\w\w.)\s|(?<=\w.)[\"”]\s)")
_CLOCK_END = ("a.m.", "p.m.")
_AFTER_CLOCK = re.compile(r"[a-z(]|[A-Z]{2,4}\b|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Eastern|Central|Pacific")
_GERMAN_ORDINAL = re.compile(r"(?i)\b(?:[ai]m|zu[mr]|vom|beim|d(?:e[mnrs]|ie|as)|(?:sein|ihr)e[mnrs]?) \d{1,3}\.$")
_QUOTE_GOES_ON = re.compile(r"と|って|など|이?라[고며는]|[고며] |[a-z]")
_CLOSERS = '」』"”’'


def split_sentences(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    spans: list[tuple[int, int]] = []
    at, is_open = 0, False
    for piece in _pieces(text, language or "en"):
        at += len(piece)
        if not (bare := piece.strip()):
            continue
        first = at - len(piece.lstrip())
        end = first + len(bare)
        if (is_open or (spans and len(bare) <= 4)) and _goes_on(text, spans[-1], first, bare, language):
            first = spans.pop()[0]
        spans.append((first, end))
        # Most sentences end in a word and a full stop, and need no second look.
        is_open = not (len(bare) > 4 and bare[-1] == "." and bare[-2] > "9" and bare[-3] != ".")
    return spans


def _pieces(text: str, language: str) -> list[str]:
    """They add up to the text."""
    wrapped = None
    pieces = []
    for segment in _segments(text, language):
        if len(segment) <= _LONGEST and "\n" not in segment.strip():
            pieces.append(segment)
            continue
        if wrapped is None:
            wrapped = max(map(len, text.split("\n"))) <= _WRAP_WIDTH
        cuts = {0, len(segment), *_line_breaks(segment, wrapped)}
        if len(segment) > _LONGEST:
            # sentencex keeps a quotation in one piece, however many sentences it has.
            cuts.update(stop.end() for stop in _FULL_STOP.finditer(segment))
        pieces += [segment[start:end] for start, end in pairwise(sorted(cuts))]
    return pieces


def _segments(text: str, language: str) -> list[str]:
    """sentencex is given a window at a time, since its time grows with the square of the quotation marks."""
    segments: list[str] = []
    at = 0
    while window := text[at : at + _WINDOW]:
        try:
            found = sentencex.segment(language, window)
        except UnicodeEncodeError:
            found = sentencex.segment(language, encodable(window))
        if len(found) > 1 and at + _WINDOW < len(text) and len(found[-1]) < _WINDOW // 2:
            found.pop()
        if not (length := sum(map(len, found))):
            found, length = [window], len(window)
        segments += found
        at += length
    return segments


def _line_breaks(segment: str, wrapped: bool) -> Iterator[int]:
    """Where a headline or a list item ends with no full stop. In wrapped text a line's end means nothing."""
    at = 0
    while at := segment.find("\n", at) + 1:
        if (
            LIST_MARKER.match(segment, at)
            or segment.endswith((":\n", ":\r\n"), 0, at)
            or not (wrapped or segment[at : at + 1].islower())
        ):
            yield at


def _goes_on(text: str, before: tuple[int, int], start: int, piece: str, language: str | None) -> bool:
    first, end = before
    if "\n" in text[end:start] or end - first > _LONGEST:
        return False
    if len(piece) < 4 and not any(map(str.isalnum, piece)):
        return True
    if end - first < 4 and LIST_MARKER.match(text, first):
        return True
    if start == end and text[end - 1] == "．" and text[end - 2].isdecimal() and piece[0].isdecimal():
        return True
    if text[end - 1] in _CLOSERS:
        return bool(_QUOTE_GOES_ON.match(piece))
    if text.endswith(_CLOCK_END, first, end):
        return bool(_AFTER_CLOCK.match(piece))
    return language == "de" and bool(_GERMAN_ORDINAL.search(text, max(first, end - 12), end))
