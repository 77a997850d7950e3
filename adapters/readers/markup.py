"""HTML and NITF to plain text in paragraphs."""

import html
import html.entities
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

from sumgate.agents.intake import MAX_BODY_CHARACTERS, oversized

MAX_DEPTH = 250
MAX_ELEMENTS = 50_000
MAX_ATTRIBUTES = 256
MAX_ESCAPES = 400_000
MAX_TEXT = 2 * MAX_BODY_CHARACTERS
"""A page has more text than its story."""
_LINES_REPAIRED_APART = 2_000

_BLOCK_NAMES = (
    "address|article|blockquote|block|body|caption|center|dd|details|div|dl|dt|figure|h1|h2|h3|h4|h5|h6|header|"
    "hl1|hl2|hr|li|main|ol|p|pre|section|summary|table|tr|ul"
)
# Struck-out words are what a correction took back. The last line is NITF's header and notes.
_UNREAD_NAMES = (
    "aside|audio|button|canvas|del|dialog|figcaption|footer|head|iframe|nav|noscript|object|rp|rt|s|script|select|"
    "strike|style|svg|template|textarea|title|video|"
    "body.head|body.end|docdata|ed-msg|ednote|media|note"
)
_INLINE_NAMES = "a|abbr|b|cite|code|em|font|html|i|mark|nitf|q|small|span|sub|sup|strong|td|time|u"
_BLOCKS, _UNREAD = frozenset(_BLOCK_NAMES.split("|")), frozenset(_UNREAD_NAMES.split("|"))
_UNREAD_CLASS = re.compile(r"\b(?:wp-caption-text|feedflare)\b", re.IGNORECASE)
_NOTE_TAGS = frozenset({"ed-msg", "ednote", "note"})
_NOTE_CLASS = re.compile(r"\b(?:ed-?notes?|editorial-notes?|notepad)\b", re.IGNORECASE)
_MAY_HOLD_NOTE = re.compile(r"<(?:ed-msg|note)\b|ed-?note|editorial-note|notepad", re.IGNORECASE)
_CREDIT_CLASS = re.compile("byline|credit|caption")
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")

_NAMES = f"{_BLOCK_NAMES}|{_UNREAD_NAMES}|{_INLINE_NAMES}"
# A lone opening tag is not enough: "if a<b and c>d" and "the <p> element" are prose.
_MARKUP = re.compile(
    rf"</(?:{_NAMES})\s*>|<(?:br|hr)\s*/?>|<(?:{_NAMES}|img|br)\s+[\w:-]+=[\"'\w]"
    r"|<!--[^<>]*-->|<!\[CDATA\[|<p>(?![\s,.])",
    re.IGNORECASE,
)
_OPENS_WITH_TAG = re.compile(rf"\s*<(?:{_NAMES})>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_PARAGRAPH_TAG = re.compile(r"<(?:p|br|div)[\s/>]", re.IGNORECASE)
_TYPED_BREAK = re.compile(r"(?<=[.!?。”\"])[ \r]?\n|\n[ \t\r]*\n")
# Labels that only a style sheet keeps apart, as in "Defence</span><span>Reuters".
_LABEL_SEAM = re.compile(r"(?<=[a-z0-9])</span>(?=<span [^<>]{0,200}>[A-Z])")
# As in "cost <budget" or "<desk@example.org>". A parser would drop all the text up to the next tag's end.
_NO_TAG = re.compile(r"<(?=[A-Za-z](?:[^<>=]*+(?:<|\Z)|[\w.+-]*+(?:@|://)))")
_LONG_GAP = re.compile(r"[ \t\n]{200,}")
_MOJIBAKE = re.compile("â€|[ÂÃ][\x80-\xbf]")


def plain_text(text: str) -> str:
    """The text without its markup. One that has none comes back as it is."""
    if "<" in text and _is_markup(text):
        return html_to_text(text)
    if "&" not in text or not _ENTITY.search(text):
        return text
    limit_escapes(text)
    unescaped = _ENTITY.sub(lambda found: _character(found[0]), text)
    # Some exports escape a whole HTML body once more.
    return html_to_text(unescaped) if _is_markup(unescaped) else unescaped


def _is_markup(text: str) -> bool:
    if text.count("<") > 2 * MAX_ELEMENTS:
        raise oversized("the markup", MAX_ELEMENTS, "elements")
    return bool(_OPENS_WITH_TAG.match(text) or _MARKUP.search(text))


def limit_escapes(text: str) -> None:
    if len(text) > MAX_ESCAPES and text.count("&") + text.count("<") > MAX_ESCAPES:
        raise oversized("the markup", MAX_ESCAPES, "tags and entities")


@lru_cache(maxsize=4096)
def _character(entity: str) -> str:
    # `html.unescape` would also take the start of an unknown name, as in "&notable;".
    return html.unescape(entity) if entity[1] == "#" or entity[1:] in html.entities.html5 else entity


def html_to_text(markup: str) -> str:
    """Paragraphs with a blank line between them. Raises `SkipArticle` past the limits."""
    return _repaired(_parsed(markup).text())


def editorial_notes(markup: str) -> list[str]:
    """The notes to editors, which `html_to_text` leaves out. Raises `SkipArticle` past the limits."""
    return _parsed(markup).notes() if may_hold_note(markup) else []


def may_hold_note(text: str) -> bool:
    return "<" in text and bool(_MAY_HOLD_NOTE.search(text))


def _parsed(markup: str) -> "_Paragraphs":
    from lxml import etree

    limit_escapes(markup)
    paragraphs = _Paragraphs(typed_breaks=not _PARAGRAPH_TAG.search(markup))
    parser: Any = etree.HTMLParser(target=cast("Any", paragraphs), encoding="utf-8", no_network=True)
    markup = markup.replace("<![CDATA[", "").replace("]]>", "").replace("\0", " ")
    # The parser would report each carriage return by itself.
    markup = _NO_TAG.sub("&lt;", markup.replace("\r\n", "\n").replace("\r", "\n"))
    parser.feed(b"<body>" + _LABEL_SEAM.sub("</span> ", markup).encode(errors="replace"))
    parser.close()
    return paragraphs


def _repaired(text: str) -> str:
    """Undo a publisher's own mis-decoding, as in "worldâ€™s"."""
    if not _MOJIBAKE.search(text):
        return text
    import ftfy

    lines = text.split("\n") if text.count("\n") < _LINES_REPAIRED_APART else [text]
    return "\n".join(map(ftfy.fix_encoding, lines))


class _Paragraphs:
    """Takes the parser's events. No tree is built, so a limit stops the parse at once."""

    def __init__(self, *, typed_breaks: bool) -> None:
        self._typed_breaks = typed_breaks
        self._pieces: list[str] = []
        self._open: list[str] = []
        self._unread_from: int | None = None
        self._elements = 0
        self._preformatted = 0
        self._size = 0
        self._notes: list[list[str]] = []
        self._note_from: int | None = None
        self._run: list[str] = []
        # The parser reports each entity by itself, so this must cost next to nothing.
        self.data = self._run.append

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._end_run()
        self._open.append(tag)
        self._elements += 1
        if len(self._open) > MAX_DEPTH:
            raise oversized("the nesting of the markup", MAX_DEPTH, "levels")
        if self._elements > MAX_ELEMENTS:
            raise oversized("the markup", MAX_ELEMENTS, "elements")
        if len(attributes) > MAX_ATTRIBUTES:
            # Building a tree takes time with the square of their number.
            raise oversized("one tag", MAX_ATTRIBUTES, "attributes")
        is_note = tag in _NOTE_TAGS or bool(attributes and _NOTE_CLASS.search(attributes.get("class", "")))
        if is_note and self._note_from is None:
            self._note_from = len(self._open)
            self._notes.append([attributes.get("info", "")])
        if self._unread_from is None and (is_note or tag in _UNREAD or (attributes and self._is_hidden(attributes))):
            self._unread_from = len(self._open)
        self._preformatted += tag == "pre"
        self._write("\n\n" if tag in _BLOCKS else "\n" if tag == "br" else "\t" if tag in ("td", "th") else "")

    def end(self, tag: str) -> None:
        self._end_run()
        if self._note_from == len(self._open):
            self._note_from = None
        if self._unread_from == len(self._open):
            self._unread_from = None
        del self._open[-1:]
        self._preformatted -= tag == "pre"
        self._write("\n\n" if tag in _BLOCKS else "")

    def _end_run(self) -> None:
        text = "".join(self._run)
        self._run.clear()
        if self._note_from is not None:
            self._notes[-1].append(text)
        if not text or self._unread_from is not None:
            return
        self._size += len(text) - sum(map(text.count, " \n\t"))
        if self._size > MAX_TEXT:
            raise oversized("the text of the markup", MAX_TEXT, "characters")
        text = _LONG_GAP.sub(lambda gap: "\n\n" if "\n" in gap[0] else " ", text)
        if self._open[-1:] == ["sup"]:
            # Otherwise 10<sup>6</sup> would become the figure 106.
            text = text.translate(RAISED)
        if self._preformatted:
            self._write(text.replace("\t", " "))
        else:
            parts = _TYPED_BREAK.split(text) if self._typed_breaks else [text]
            self._write("\n\n".join(part.replace("\n", " ").replace("\t", " ") for part in parts))

    def _is_hidden(self, attributes: Mapping[str, str]) -> bool:
        classes = attributes.get("class", "")
        return bool(
            "hidden" in attributes
            or _UNREAD_CLASS.search(classes)
            or _HIDDEN_STYLE.search(attributes.get("style", ""))
            or (_CREDIT_CLASS.search(classes) and "figure" in self._open)
        )

    def _write(self, text: str) -> None:
        if self._unread_from is None:
            self._pieces.append(text)

    def close(self) -> None:
        self._end_run()

    def notes(self) -> list[str]:
        return [" ".join(" ".join(note).split()) for note in self._notes]

    def text(self) -> str:
        lines = (
            " | ".join(" ".join(cell.split()) for cell in line.strip().split("\t"))
            for line in "".join(self._pieces).split("\n")
        )
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
