"""Runs DeBERTa-v3-large, and reads its word vectors."""

import math
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from sumgate.adapters.providers.local.runtime import Floats, Release, open_session

MAX_TOKENS = 512
_BUCKETS = 256
_WEIGHTS = "model.safetensors"
_CONVERTED = "int8-1"
"""Names the converted graph in users' caches: change it with `deberta_graph`."""


class WordVectors:
    """Rows are read from the file as they are asked for: the whole table is 260 MB."""

    def __init__(self, release: Release) -> None:
        file = safe_open(release.file(_WEIGHTS), "np")
        self._table = cast(Any, file).get_slice("deberta.embeddings.word_embeddings.weight")

    def of(self, tokens: list[int]) -> Floats:
        return np.array([self._table[token : token + 1][0] for token in tokens], np.float32)


class Deberta:
    """Classifies one sequence at a time: no padding is computed, and no result depends on its batch."""

    def __init__(self, release: Release) -> None:
        def convert(folder: Path) -> None:
            from sumgate.adapters.providers.local.deberta_graph import convert

            convert(release.file(_WEIGHTS), folder / "graph.onnx")

        self._session = open_session(release.converted(_CONVERTED, convert) / "graph.onnx")
        self._words = WordVectors(release)

    def classify(self, tokens: list[int]) -> Floats:
        """The probabilities of entailment, neutrality and contradiction."""
        if len(tokens) > MAX_TOKENS:
            raise ValueError(f"{len(tokens)} tokens are more than the model's {MAX_TOKENS}")
        buckets = _distance_buckets(len(tokens))
        first, last = buckets.min(), buckets.max()
        feed = {
            "words": self._words.of(tokens),
            "to_key": buckets - first,
            "to_query": np.ascontiguousarray(buckets.T - first),
            "first": np.array([first], np.int64),
            "stop": np.array([last + 1], np.int64),
        }
        probabilities: Floats = self._session.run(None, feed)[0][0]
        return probabilities


def _distance_buckets(length: int) -> NDArray[np.int32]:
    """Each pair's row of the position table: exact when near, logarithmic when far."""
    near = _BUCKETS // 2
    distance = np.subtract.outer(np.arange(length), np.arange(length))
    far = np.log(np.maximum(np.abs(distance), near) / near) / math.log((MAX_TOKENS - 1) / near)
    bucket = np.where(np.abs(distance) <= near, distance, np.sign(distance) * (np.ceil(far * (near - 1)) + near))
    buckets: NDArray[np.int32] = np.clip(bucket + _BUCKETS, 0, 2 * _BUCKETS - 1).astype(np.int32)
    return buckets
