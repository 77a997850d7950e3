"""Sentence boundaries: sentencex, corrected where news copy trips it."""

import re
from collections.abc import Iterator

import sentencex

LIST_MARKER = re.compile(r"[ \t]*(?:[-*•‣·–]|\(?\d{1,2}[.)])[ \t]+")
_LONGEST = 700
_WRAP_WIDTH = 100
_SURROGATE = re.compile("[\ud800-\udfff]")
_FULL_STOP = re.compile(r"(?<=\w\w[.!?])\s|(?<=\w[.!?][\"”])\s|(?<=[。！？])")
_CLOCK_END = ("a.m.", "p.m.")
_AFTER_CLOCK = re.compile(r"[a-z(]|[A-Z]{2,4}\b|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Eastern|Central|Pacific")
_GERMAN_ORDINAL = re.compile(r"(?i)\b(?:[ai]m|zu[mr]|vom|beim|d(?:e[mnrs]|ie|as)|(?:sein|ihr)e[mnrs]?) \d{1,3}\.$")
_QUOTE_GOES_ON = re.compile(r"と|って|など|이?라[고며는]|[고며] |[a-z]")
_CLOSERS = '」』"”’'


def split_sentences(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """The start and end of each sentence, without the white space around it."""
    spans: list[tuple[int, int]] = []
    for start, end in _pieces(text, language or "en"):
        piece = text[start:end]
        if not (bare := piece.strip()):
            continue
        start += piece.index(bare[0])
        end = start + len(bare)
        if spans and _goes_on(text, spans[-1], start, bare, language):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _pieces(text: str, language: str) -> Iterator[tuple[int, int]]:
    try:
        segments = sentencex.segment(language, text)
    except UnicodeEncodeError:
        text = _SURROGATE.sub("\ufffd", text)
        segments = sentencex.segment(language, text)
    wrapped = "\n" in text and max(map(len, text.split("\n"))) <= _WRAP_WIDTH
    start = 0
    for segment in segments:
        end = start + len(segment)
        cuts = list(_line_breaks(segment, wrapped)) if "\n" in segment else []
        if len(segment) > _LONGEST:
            # An unclosed quotation mark makes one sentence of a whole paragraph.
            cuts = sorted({*cuts, *(stop.end() for stop in _FULL_STOP.finditer(segment))})
        for cut in [start + cut for cut in cuts]:
            yield start, cut
            start = cut
        yield start, end
        start = end
    yield start, len(text)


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
