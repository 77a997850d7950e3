"""Tells a row that an unquoted line break or separator has cut from one that only leaves out its empty last cells."""

import re
from collections.abc import Collection
from itertools import pairwise

_SENTENCE_END = re.compile(r"[.…。][\"”’»」)]?$")
_ABBREVIATION = re.compile(r"\b(?:(?:[A-Za-z]\.){2}|(?:Inc|Corp|Co|Ltd|Bros|Plc|Jr|Sr|St)\.)$")
_COUNT = re.compile(
    r"[\s(\[\"]{0,9}(?:(?:total:? )?\d[\d,.]{0,12} (?:rows?|records?|row\(s\))"
    r"(?: (?:affected|selected|returned|exported))?"
    r"|(?:total(?: rows| records)?|rows|records|(?:row |record )?count): ?\d[\d,.]{0,12})[\s.)\]\",;|]*",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[^\W\d]{2} [^\W\d]|[^\x00-\x7f]{8}")
_THOUSANDS = re.compile(r"(?<!\d)\d{1,3},\d{3}(?!\d)")
_RUNS = (("a", re.compile(r"[^\W\dA-Z_]+")), ("A", re.compile("[A-Z]+")), ("0", re.compile(r"\d+")))
_KEY = 512


class OpenRow:
    """A row whose last cell is not quoted, and so may go on in the next line."""

    def __init__(self, cells: list[str], width: int, texts: Collection[int], ids: Collection[int]) -> None:
        """`texts` and `ids` are the places of the columns that hold running text and the id."""
        self._first = cells[0].strip()
        self._width, self._texts = width, texts
        self._broken = False
        self._tight = not any(cell.startswith(" ") for cell in cells[1:2]) or 0 in texts
        meant = self._as_meant(cells)
        self._filled = min(len(meant), width)
        self._ids = {at: _shape(meant[at].strip()) for at in ids if 0 < at < len(meant) and meant[at].strip()}

    @property
    def may_go_on(self) -> bool:
        return self._width > 1 and (self._filled < self._width or self._width - 1 in self._texts)

    def takes(self, cells: list[str], *, has_status: bool) -> bool:
        """Whether the next line would fit as more of this row, with nothing to show that it is one of its own."""
        # After a row of one cell, the rest of that row would have its status in the same column.
        if has_status and self._filled > 1:
            return False
        meant = self._as_meant(cells)
        # Once the row is known to be broken, its prose has so many commas that counting cells proves little.
        fits = self._broken or self._filled + len(meant) - 1 <= self._width
        if not fits or (0 in self._texts and not self.may_go_on) or self._opens_row(cells, meant):
            return False
        self._filled += len(meant) - 1
        self._broken = True
        return True

    def _opens_row(self, cells: list[str], meant: list[str]) -> bool:
        first = cells[0].strip()
        is_prose = _ends_sentence(first) and not (_ends_sentence(self._first) or _ABBREVIATION.search(first[-8:]))
        if len(first) > _KEY or is_prose:
            return False
        if any(_is_id(meant[at], above) for at, above in self._ids.items() if at < len(meant)):
            return True
        if 0 in self._texts:
            return False
        shape, above = _shape(first), _shape(self._first)
        if shape == above and (len(cells) > 1 or "0" in shape):
            return True
        if len(meant) > 1 and len(first.split()) == 1 and ("0" in shape or above != "0"):
            return True
        if above == "0" and first and all(at >= self._filled for at in self._texts):
            return False
        return any(len(meant[at]) > len(first) and _WORDS.search(meant[at]) for at in self._texts if at < len(meant))

    def _as_meant(self, cells: list[str]) -> list[str]:
        """Without the cuts at a comma that belongs to the prose: before a space, or within a number."""
        meant = cells[:1]
        for before, cell in pairwise(cells[: 100 * self._width]):
            in_number = " " in before and _THOUSANDS.search(f"{before[-4:]},{cell[:4]}")
            if self._tight and ((cell.startswith(" ") and cell.strip()) or in_number):
                meant[-1] += f",{cell}"
            else:
                meant.append(cell)
        return meant


def is_filler(text: str) -> bool:
    """A blank line, or a database client's count such as `(2 rows)`."""
    return not text.strip() or bool(_COUNT.fullmatch(text))


def ends_unquoted(cells: list[str], text: str, delimiter: str) -> bool:
    quoted = '"' + cells[-1].replace('"', '""') + '"'
    before, found, after = text.rstrip("\r\n").rpartition(quoted)
    is_quoted = found and not after and before.rstrip(" ")[-1:] in ("", delimiter)
    return bool(cells[-1].strip()) and not is_quoted


def is_cut_at_separator(cells: list[str], text: str, delimiter: str, texts: Collection[int]) -> bool:
    """Whether a sentence runs on out of a text or into one, as a row that leaves out its last cells has room for."""
    for at in {place for own in texts for place in (own - 1, own) if 0 <= place < len(cells) - 1}:
        cell, rest = cells[at : at + 2]
        if rest.startswith(" ") and " " in cell.strip() and cell + delimiter + rest in text:
            leaves_text = at in texts and cell[-1].isalnum() and not cell.startswith(" ") and _ends_sentence(rest)
            if leaves_text or (rest[1:2].islower() and " " in rest.strip() and not _ends_sentence(cell)):
                return True
    return False


def _is_id(cell: str, shape_above: str) -> bool:
    return len(cell.split()) == 1 and _shape(cell.strip()) == shape_above


def _ends_sentence(cell: str) -> bool:
    return bool(_SENTENCE_END.search(cell.rstrip()[-2:]))


def _shape(cell: str) -> str:
    """`AP-1042` and `DPA-7` have one shape."""
    cell = cell[:_KEY]
    for mark, run in _RUNS:
        cell = run.sub(mark, cell)
    return cell
