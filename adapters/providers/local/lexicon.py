"""How loaded a word is. Three short lists are stretched over the vocabulary by DeBERTa's word vectors."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from sumgate.adapters.providers.local.models import entailment, once, unit_length
from sumgate.adapters.providers.local.runtime import Floats

LOADED, COLOURED = 1.0, 0.7
_LISTS = {"plain_words.txt": 0.0, "coloured_words.txt": COLOURED, "loaded_words.txt": LOADED}
_RIDGE = 2.0
_MOST_FOR_A_GUESS = 0.9


class Lexicon:
    def __init__(self) -> None:
        self.listed = {
            word: charge
            for name, charge in _LISTS.items()
            for line in (Path(__file__).parent / name).read_text("utf-8").splitlines()
            for word in line.partition("#")[0].split()
        }
        known = {word: vector for word in self.listed if (vector := _vector(word)) is not None}
        vectors, charges = np.array(list(known.values()), np.float64), np.array([self.listed[word] for word in known])
        self._centre, self._usual = vectors.mean(0), charges.mean()
        vectors -= self._centre
        spread = vectors.T @ vectors + _RIDGE * np.eye(vectors.shape[1])
        self._direction = np.linalg.solve(spread, vectors.T @ (charges - self._usual))
        self.charge = lru_cache(maxsize=65536)(self._charge)

    def _charge(self, word: str) -> float:
        """From 0 to 1, for a word in lower case."""
        if word in self.listed:
            return self.listed[word]
        if (vector := _vector(word)) is None:
            return 0.0
        return float(np.clip((vector - self._centre) @ self._direction + self._usual, 0, _MOST_FOR_A_GUESS))


def _vector(word: str) -> Floats | None:
    """None for a word that the model knows only in pieces."""
    tokens = entailment().tokens(word)
    return unit_length(entailment().word_vectors.of(tokens)[0]) if len(tokens) == 1 else None


lexicon = once(Lexicon)
