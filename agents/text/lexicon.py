"""A fixed list of words, all looked for in one pass over a text."""

from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick, Implementation

from sumgate.agents.text.words import encodable


class Lexicon:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(words)
        self._search = AhoCorasick(self._words, implementation=Implementation.DFA).find_matches_as_indexes

    def found_in(self, text: str) -> list[str]:
        """Those that occur, if only within longer words, in the order of the list."""
        matches = self._matches(text)
        return [self._words[number] for number in sorted({match[0] for match in matches})] if matches else []

    def places(self, text: str) -> list[tuple[int, str]]:
        """Where each stands whole, in the order of the text."""
        return [
            (start, self._words[number])
            for number, start, end in self._matches(text)
            if not (text[end : end + 1].isalnum() or text[start - 1 : start].isalnum())
        ]

    def _matches(self, text: str) -> list[tuple[int, int, int]]:
        try:
            return self._search(text, overlapping=True)
        except UnicodeEncodeError:
            return self._search(encodable(text), overlapping=True)
