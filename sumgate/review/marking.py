"""Text cut into pieces for the page to mark. The pieces are plain text; the templates escape them."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from sumgate.schemas.source import Source
from sumgate.schemas.verdict import Finding


class Piece(NamedTuple):
    text: str
    mark: str = ""


def source_pieces(source: Source) -> list[Piece]:
    """The whole body, each unit marked with its id."""
    pieces, done = [], 0
    for unit in source.units:
        pieces += [Piece(source.body[done : unit.start]), Piece(unit.text, unit.id)]
        done = unit.end
    return [*pieces, Piece(source.body[done:])]


def fault_pieces(sentence: str, number: int, findings: Iterable[Finding]) -> list[Piece]:
    """A draft's sentence, the words at fault marked with their finding's severity."""
    spans = sorted(
        (start, start + len(finding.text), finding.severity)
        for finding in findings
        if finding.text and finding.sentence in (number, None) and (start := _find(finding.text, sentence)) >= 0
    )
    pieces, done = [], 0
    for start, end, severity in spans:
        if end > done:
            pieces += [Piece(sentence[done:start]), Piece(sentence[max(start, done) : end], severity)]
            done = end
    return [*pieces, Piece(sentence[done:])]


def _find(words: str, sentence: str) -> int:
    """Prefers a place where the words stand alone, so that "31" is not found in "310"."""
    start = first = sentence.find(words)
    while start >= 0:
        end = start + len(words)
        if not (sentence[max(start - 1, 0) : start].isalnum() or sentence[end : end + 1].isalnum()):
            return start
        start = sentence.find(words, end)
    return first


def changes(before: str, after: str) -> list[Piece]:
    """Word by word, with what went marked `del` and what came marked `ins`."""
    old, new = before.split(), after.split()
    pieces: list[Piece] = []

    def add(words: Sequence[str], mark: Literal["", "del", "ins"]) -> None:
        if words:
            pieces.append(Piece(" ".join(words), mark))

    old_done = new_done = 0
    for same in Indel.editops(old, new).as_matching_blocks():
        add(old[old_done : same.a], "del")
        add(new[new_done : same.b], "ins")
        old_done, new_done = same.a + same.size, same.b + same.size
        add(new[same.b : new_done], "")
    return pieces
