"""DeBERTa-v3 as an ONNX Runtime graph, built from the published safetensors so that torch is not needed."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from sumgate.adapters.providers.local.runtime import Floats, open_session

MAX_TOKENS = 512
_LAYERS, _HEADS, _HEAD_WIDTH, _WIDTH = 12, 12, 64, 768
_BUCKETS = 256
_EPSILON = 1e-7
# Content, content-to-position and position-to-content scores share one scale.
_SCALE = 1 / math.sqrt(3 * _HEAD_WIDTH)


class Deberta:
    """Classifies one sequence at a time: no padding is computed, and no result depends on its batch."""

    def __init__(self, weights: Path) -> None:
        with safe_open(weights, "np") as file:
            graph = _Graph(file).serialized()
            self._words: NDArray[np.float16] = file.get_tensor("deberta.embeddings.word_embeddings.weight")
        self._session = open_session(graph)

    def word_vectors(self, tokens: list[int]) -> Floats:
        return self._words[tokens].astype(np.float32)

    def classify(self, tokens: list[int]) -> Floats:
        """The probabilities of entailment, neutrality and contradiction."""
        if len(tokens) > MAX_TOKENS:
            raise ValueError(f"{len(tokens)} tokens are more than the model's {MAX_TOKENS}")
        buckets = _distance_buckets(len(tokens))
        first, last = buckets.min(), buckets.max()
        shape = (_HEADS, *buckets.shape)
        feed = {
            "words": self.word_vectors(tokens),
            "to_key": np.ascontiguousarray(np.broadcast_to(buckets - first, shape)),
            "to_query": np.ascontiguousarray(np.broadcast_to(buckets.T - first, shape)),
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


class _Graph:
    def __init__(self, file: Any) -> None:
        self._file = file
        self._model = helper.make_model(
            helper.make_graph([], "deberta", [], []),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 20)],
        )
        self._graph = self._model.graph

    def serialized(self) -> bytes:
        table = self._weight("deberta.encoder.rel_embeddings.weight")
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + _EPSILON)
        table = table * self._weight("deberta.encoder.LayerNorm.weight")
        table += self._weight("deberta.encoder.LayerNorm.bias")

        hidden = self._norm("words", "deberta.embeddings")
        for number in range(_LAYERS):
            layer = f"deberta.encoder.layer.{number}"
            attended = self._attention(hidden, f"{layer}.attention.self", table)
            if number == _LAYERS - 1:
                # The classifier reads only the first token.
                hidden, attended = (self._op("Gather", rows, np.array([0]), axis=0) for rows in (hidden, attended))
            hidden = self._residual(hidden, attended, f"{layer}.attention.output")
            widened = self._op("Gelu", self._dense(hidden, f"{layer}.intermediate.dense"))
            hidden = self._residual(hidden, widened, f"{layer}.output")
        pooled = self._op("Gelu", self._dense(hidden, "pooler.dense"))
        answer = self._op("Softmax", self._dense(pooled, "classifier"))

        declare = helper.make_tensor_value_info
        self._graph.input.append(declare("words", TensorProto.FLOAT, ["tokens", _WIDTH]))
        for name in ("to_key", "to_query"):
            self._graph.input.append(declare(name, TensorProto.INT32, [_HEADS, "tokens", "tokens"]))
        self._graph.input.extend(declare(name, TensorProto.INT64, [1]) for name in ("first", "stop"))
        self._graph.output.append(declare(answer, TensorProto.FLOAT, [1, 3]))
        return bytes(self._model.SerializeToString())

    def _attention(self, hidden: str, name: str, table: Floats) -> str:
        def heads(projection: str) -> str:
            flat = self._dense(hidden, f"{name}.{projection}")
            return self._op("Transpose", self._op("Reshape", flat, np.array([-1, _HEADS, _HEAD_WIDTH])), perm=[1, 0, 2])

        def against_positions(content: str, projection: str, index: str) -> str:
            positions = table @ self._weight(f"{name}.{projection}.weight").T
            positions += self._weight(f"{name}.{projection}.bias")
            by_head = positions.reshape(-1, _HEADS, _HEAD_WIDTH).transpose(1, 2, 0)
            in_reach = self._op("Slice", by_head, "first", "stop", np.array([2]))
            return self._op("GatherElements", self._op("MatMul", content, in_reach), index, axis=2)

        query, key, value = heads("query_proj"), heads("key_proj"), heads("value_proj")
        scores = self._op(
            "Sum",
            self._op("MatMul", query, self._op("Transpose", key, perm=[0, 2, 1])),
            against_positions(query, "key_proj", "to_key"),
            self._op("Transpose", against_positions(key, "query_proj", "to_query"), perm=[0, 2, 1]),
        )
        shares = self._op("Softmax", self._op("Mul", scores, np.array(_SCALE, np.float32)))
        mixed = self._op("Transpose", self._op("MatMul", shares, value), perm=[1, 0, 2])
        return self._op("Reshape", mixed, np.array([-1, _WIDTH]))

    def _residual(self, skipped: str, rows: str, name: str) -> str:
        return self._norm(self._op("Add", skipped, self._dense(rows, f"{name}.dense")), name)

    def _norm(self, rows: str, name: str) -> str:
        gain, bias = self._weight(f"{name}.LayerNorm.weight"), self._weight(f"{name}.LayerNorm.bias")
        return self._op("LayerNormalization", rows, gain, bias, epsilon=_EPSILON)

    def _dense(self, rows: str, name: str) -> str:
        return self._op("Gemm", rows, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"), transB=1)

    def _weight(self, name: str) -> Floats:
        weight: Floats = self._file.get_tensor(name).astype(np.float32)
        return weight

    def _op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        output = f"value{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(value, name))
        return name
