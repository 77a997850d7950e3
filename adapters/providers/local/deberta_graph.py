"""DeBERTa-v3-large as an ONNX graph in 8 bits, built from the published safetensors so that torch is not needed."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, TensorProto, helper, numpy_helper, save_model
from safetensors import safe_open

from sumgate.adapters.providers.local.runtime import Floats

_LAYERS, _HEADS, _HEAD_WIDTH, _WIDTH = 24, 16, 64, 1024
_EPSILON = 1e-7
# Content, content-to-position and position-to-content scores share one scale.
_SCALE = 1 / math.sqrt(3 * _HEAD_WIDTH)
# One bit short of a byte, since CPUs without VNNI add pairs of products in 16 bits.
_LARGEST_WEIGHT = 63


def convert(weights: Path, graph: Path) -> None:
    # onnx would make this file private, and a cache may be shared between users.
    graph.with_name("weights").touch()
    with safe_open(weights, "np") as file:
        save_model(_Graph(file).model(), graph, save_as_external_data=True, location="weights")


class _Graph:
    def __init__(self, file: Any) -> None:
        self._file = file
        self._model = helper.make_model(
            helper.make_graph([], "deberta", [], []),
            ir_version=10,
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        )
        self._graph = self._model.graph
        self._levelled = cache(self._level)
        self._for_each_head = cache(lambda index: self._op("Expand", index, np.array([_HEADS, 1, 1])))

    def model(self) -> ModelProto:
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
        pooled = self._op("Gelu", self._exact_dense(hidden, "pooler.dense"))
        answer = self._op("Softmax", self._exact_dense(pooled, "classifier"))

        declare = helper.make_tensor_value_info
        self._graph.input.append(declare("words", TensorProto.FLOAT, ["tokens", _WIDTH]))
        for name in ("to_key", "to_query"):
            self._graph.input.append(declare(name, TensorProto.INT32, ["tokens", "tokens"]))
        self._graph.input.extend(declare(name, TensorProto.INT64, [1]) for name in ("first", "stop"))
        self._graph.output.append(declare(answer, TensorProto.FLOAT, [1, 3]))
        return self._model

    def _attention(self, hidden: str, name: str, table: Floats) -> str:
        def heads(projection: str) -> str:
            flat = self._dense(hidden, f"{name}.{projection}")
            return self._op("Transpose", self._op("Reshape", flat, np.array([-1, _HEADS, _HEAD_WIDTH])), perm=[1, 0, 2])

        def against_positions(content: str, projection: str, index: str) -> str:
            positions = table @ self._weight(f"{name}.{projection}.weight").T
            positions += self._weight(f"{name}.{projection}.bias")
            by_head = positions.reshape(-1, _HEADS, _HEAD_WIDTH).transpose(1, 2, 0)
            in_reach = self._op("Slice", by_head, "first", "stop", np.array([2]))
            return self._op("GatherElements", self._op("MatMul", content, in_reach), self._for_each_head(index), axis=2)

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
        levelled, peaks = self._levelled(rows)
        weight = self._weight(f"{name}.weight")
        steps = np.abs(weight).max(1) / _LARGEST_WEIGHT
        rounded = np.rint(weight / steps[:, None]).astype(np.int8).T
        product = self._op("DynamicQuantizeMatMul", levelled, rounded, steps, domain="com.microsoft")
        return self._op("Add", self._op("Mul", product, peaks), self._weight(f"{name}.bias"))

    def _level(self, rows: str) -> tuple[str, str]:
        """Each token is rounded on a scale of its own. On a shared one, a few huge values would drown the rest."""
        peaks = self._op("ReduceMax", self._op("Abs", rows), np.array([1]))
        return self._op("Div", rows, peaks), peaks

    def _exact_dense(self, rows: str, name: str) -> str:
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
