"""Building a BERT as an int8 ONNX graph from its weights, without PyTorch.

The graph is built from ONNX Runtime's fused operators directly. Tracing PyTorch and then matching patterns
gives the same graph on a good day, and silently gives a slower one whenever either library changes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]
"""By the names in the state of a Hugging Face BertModel."""

PLACES = "embeddings.position_embeddings.weight"
_FUSED = {"BiasGelu", "DynamicQuantizeMatMul", "MultiHeadAttention", "QAttention"}
_LARGEST_WEIGHT = 64  # full 8-bit products saturate on x86 processors that lack VNNI


@dataclass
class BertGraph:
    """Each method adds nodes, and returns the name of their output."""

    weights: Weights
    heads: int
    epsilon: float
    scale_by_piece: bool = False
    """Quantize the feed-forward activations piece by piece. Some encoders have outliers there, which would
    flatten the other pieces: MPNet's vectors keep a cosine of 0.99 with the float ones, against 0.90."""
    largest_embedding: int = 127
    """With a smaller one, the embeddings are coarser and pack better in a wheel."""
    nodes: list[onnx.NodeProto] = field(default_factory=list)
    constants: list[TensorProto] = field(default_factory=list)

    def op(
        self, kind: str, *inputs: str | NDArray[Any] | list[int], name: str = "", **attributes: Any
    ) -> str:
        name = name or f"{kind}_{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if kind in _FUSED else ""
        self.nodes.append(helper.make_node(kind, names, [name], name, domain=domain, **attributes))
        return name

    def linear(self, states: str, layer: str) -> str:
        weight, bias = self._parts(layer)
        return self._product(states, weight, "", bias)

    def float_linear(self, states: str, layer: str) -> str:
        weight, bias = self._parts(layer)
        return self.op("Add", self.op("MatMul", states, weight.T), bias)

    def embed(self, pieces: str, added: str | None = None) -> str:
        """The first layer's input. `added` joins the embeddings before they are normalized."""
        # Each word has a scale of its own: one scale for the table would flatten the small embeddings.
        words = self.weights["embeddings.word_embeddings.weight"]
        whole, scales = _quantized(words.T, self.largest_embedding)
        rounded = self.op("Gather", whole.T, pieces)
        states = self.op(
            "Mul", self.op("Cast", rounded, to=TensorProto.FLOAT), self.op("Gather", scales[:, None], pieces)
        )
        table = self.weights[PLACES]
        if (kinds := self.weights.get("embeddings.token_type_embeddings.weight")) is not None:
            table = table + kinds[0]
        places = self.op("Slice", table, [0], self.op("Shape", pieces, start=1), [0])
        if added is None:
            return self._normalize(states, self.op("Unsqueeze", places, [0]), "embeddings")
        return self._normalize(self.op("Add", states, places), added, "embeddings")

    def layers(self, embedded: str, attention_bias: str | None = None) -> str:
        return self.each_layer(embedded, attention_bias)[-1]

    def each_layer(self, embedded: str, attention_bias: str | None = None) -> list[str]:
        """The states before the first layer, and after each."""
        states = [embedded]
        for number in range(sum(name.endswith("intermediate.dense.bias") for name in self.weights)):
            layer = f"encoder.layer.{number}"
            attended = self._attend(states[-1], f"{layer}.attention.self", attention_bias)
            mixed = self.linear(attended, f"{layer}.attention.output.dense")
            mixed = self._normalize(mixed, states[-1], f"{layer}.attention.output")
            states.append(self._normalize(self._feed_forward(mixed, layer), mixed, f"{layer}.output"))
        return states

    def model(self, inputs: Sequence[onnx.ValueInfoProto], output: onnx.ValueInfoProto) -> onnx.ModelProto:
        return helper.make_model(
            helper.make_graph(self.nodes, "encoder", inputs, [output], self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
            ir_version=8,
        )

    def _attend(self, states: str, layer: str, attention_bias: str | None) -> str:
        projections = [f"{layer}.{part}" for part in ("query", "key", "value")]
        if attention_bias:  # which the quantized operator doesn't take
            projected = [self.linear(states, projection) for projection in projections]
            return self.op("MultiHeadAttention", *projected, "", "", attention_bias, num_heads=self.heads)
        weight, bias = map(np.concatenate, zip(*map(self._parts, projections), strict=True))
        rounded, scales = _quantized(weight.T)
        small, scale, zero = outputs = [f"{layer}.{part}" for part in ("input", "scale", "zero")]
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [states], outputs))
        return self.op("QAttention", small, rounded, bias, scale, scales, "", zero, num_heads=self.heads)

    def _feed_forward(self, states: str, layer: str) -> str:
        weight, bias = self._parts(f"{layer}.intermediate.dense")
        wide = self.op("BiasGelu", self._product(states, weight), bias)
        if not self.scale_by_piece:
            return self.linear(wide, f"{layer}.output.dense")
        weight, bias = self._parts(f"{layer}.output.dense")
        # GELU is never below -0.17, so the largest value is the one that sets the scale.
        scales = self.op("Max", self.op("ReduceMax", wide, axes=[-1]), np.ones(1, np.float32))
        return self.op(
            "Add", self.op("Mul", self._product(self.op("Div", wide, scales), weight), scales), bias
        )

    def _product(self, states: str, weight: NDArray[np.float32], *zero_and_bias: str | NDArray[Any]) -> str:
        return self.op("DynamicQuantizeMatMul", states, *_quantized(weight.T), *zero_and_bias)

    def _normalize(self, branch: str, states: str, layer: str) -> str:
        weight, bias = self._parts(f"{layer}.LayerNorm")
        # Not Add: ONNX Runtime would fuse that into SkipLayerNormalization, which takes 8 times as long.
        return self.op(
            "LayerNormalization", self.op("Sum", branch, states), weight, bias, epsilon=self.epsilon
        )

    def _parts(self, layer: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]

    def _constant(self, value: NDArray[Any] | list[int]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else np.ascontiguousarray(value)
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def _quantized(
    matrix: NDArray[np.float32], largest: int = _LARGEST_WEIGHT
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """The matrix in whole numbers, and a scale for each column."""
    scales = np.maximum(matrix.max(axis=0), -matrix.min(axis=0)).clip(min=1e-12) / largest
    scaled = matrix / scales
    return scaled.round(out=scaled).astype(np.int8), scales
