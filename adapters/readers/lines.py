"""A text's lines, without ever holding more of one than the limit."""

from collections.abc import Iterator
from functools import partial
from typing import TextIO

from sumgate.adapters.readers.record import MAX_RECORD

_PIECE = 1 << 20


def pieces_of(text: TextIO) -> Iterator[str]:
    """Lines with their ends. A long one comes in several pieces."""
    return iter(partial(text.readline, _PIECE), "")


def ends_line(piece: str) -> bool:
    return piece.endswith(("\n", "\r"))


def lines_of(pieces: Iterator[str]) -> Iterator[str]:
    """Whole lines. Of one over the limit, only enough is kept to show that it is."""
    for line in pieces:
        if not ends_line(line):
            for piece in pieces:
                if len(line) <= MAX_RECORD:
                    line += piece
                if ends_line(piece):
                    break
        # Files joined with `cat` have a byte-order mark at each seam.
        yield line.removeprefix("\ufeff")
