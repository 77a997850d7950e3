"""A quotation must be in the source, word for word. Case, accents and punctuation may differ."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from sumgate.agents.checks.form import check_language
from sumgate.agents.checks.proof import Fault, Proof
from sumgate.agents.text.quotations import SINGLE_MARKS, find_quotations

_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_APOSTROPHE = re.compile(r"['’](?<=\w.)(?=t\b)")
_OMISSION = re.compile(r"\[[^\[\]]{0,80}\]|\(\s?(?:\.\.\.|…|중략|中略)\s?\)|\. ?\. ?\.|…")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|。")
_EDGES = " \n.,;:!?。、"
_SHOWN = 200


class _Letters:
    """A text without its spaces and punctuation, and where its words began."""

    def __init__(self, text: str) -> None:
        if not text.isascii():
            text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
        # Kept whole, so that "we can" is not found in "we can't".
        words = _WORD.findall(_APOSTROPHE.sub("", text.casefold()).replace("&", " and "))
        self.text = "".join(words)
        self._edges = {0, *accumulate(map(len, words))}

    def holds(self, parts: list[str]) -> bool:
        """Whether the parts are all here, as whole words and in this order."""
        at = 0
        for part in parts:
            at = self.text.find(part, at)
            while at >= 0 and not (self._is_edge(at, part[0]) and self._is_edge(at + len(part), part[-1])):
                at = self.text.find(part, at + 1)
            if at < 0:
                return False
            at += len(part)
        return True

    def _is_edge(self, at: int, letter: str) -> bool:
        return at in self._edges or letter >= "\u0e00"


def _source_letters(proof: Proof) -> _Letters:
    return _Letters(proof.source_text)


def _speech_letters(proof: Proof) -> _Letters:
    """Only what the source quotes, so that a quotation reads on across "she said"."""
    text = proof.source_text
    return _Letters(" ".join(text[start:end] for start, end in find_quotations(text)))


def _is_in_another_language(proof: Proof) -> bool:
    """The language check reports that; where a rubric turns it off, the quotations are translations."""
    return any(check_language(proof))


def _letters(parts: list[str]) -> list[str]:
    return [letters for part in parts if (letters := _Letters(part).text)]


def is_in_source(proof: Proof, start: int, end: int) -> bool:
    quoted, source = proof.folded[start:end].strip(_EDGES), proof.folded_source
    at = source.find(quoted)
    if at >= 0 and not source[at - 1 : at].isalnum() and source[at + len(quoted) :][:1] in ' .,"”':
        return True
    # Square brackets may be the source's own, or the summary's insertion.
    readings = _letters([quoted]), _letters(_OMISSION.split(quoted))
    return any(proof.once(text).holds(parts) for text in (_source_letters, _speech_letters) for parts in readings)


def check_quotations(proof: Proof) -> Iterator[Fault]:
    for start, end in proof.quotations:
        quoted = proof.text[start:end].strip(_EDGES)
        first = start + proof.text[start:end].find(quoted)
        if not quoted or proof.exempt(proof.draft.sentences[proof.number_at(first) - 1]):
            continue
        if is_in_source(proof, start, end):
            continue
        shown = quoted if len(quoted) <= _SHOWN else f"{quoted[:_SHOWN]}…"
        sentences = _letters(_SENTENCE_END.split(_OMISSION.sub(". ", quoted)))
        certain = False
        if proof.translated or proof.once(_is_in_another_language):
            message = f'The quotation "{shown}" is a translation. Compare it with the words in the source.'
        elif len(sentences) > 1 and all(proof.once(_source_letters).holds([part]) for part in sentences):
            message = f'The quotation "{shown}" joins sentences that stand apart in the source.'
        else:
            message = f'The quotation "{shown}" is not in the source. Quote its exact words, or drop the marks.'
            # Korean sets single marks around a term or a thought, and double ones around speech.
            certain = not (proof.language == "ko" and proof.text[start - 1] in SINGLE_MARKS and quoted.count(" ") < 2)
        yield proof.fault(message, first, first + len(quoted), certain=certain)
