"""DINOv2-small (Oquab and others, 2023) as an ONNX graph, assembled from its published weights."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from mapmaker.vision.embedding import CROP, WIDTH

LAYERS, HEADS, PATCH = 12, 6, 14
GRID = CROP // PATCH
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406], np.float32), np.array([0.229, 0.224, 0.225], np.float32)
CONTRIB = "com.microsoft"


def assemble(weights: Mapping[str, np.ndarray], *, int8: bool) -> ModelProto:
    """A model from `pixels` (224, 224, 3 bytes) to `vector` (1, 1, 384), the class token after the last norm."""
    graph = _Graph(weights, int8)
    tokens = graph.patches("pixels")
    for layer in range(LAYERS):
        tokens = graph.block(tokens, f"encoder.layer.{layer}.", last=layer == LAYERS - 1)
    vector = graph.op("LayerNormalization", tokens, *graph.pair("layernorm"), epsilon=1e-6)
    graph.nodes.append(helper.make_node("Identity", [vector], ["vector"]))
    body = helper.make_graph(
        graph.nodes,
        "dinov2-small",
        [helper.make_tensor_value_info("pixels", TensorProto.UINT8, [CROP, CROP, 3])],
        [helper.make_tensor_value_info("vector", TensorProto.FLOAT, [1, 1, WIDTH])],
        graph.constants,
    )
    return helper.make_model(
        body, ir_version=9, opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
    )


class _Graph:
    def __init__(self, weights: Mapping[str, np.ndarray], int8: bool) -> None:
        self.weights, self.int8 = weights, int8
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), f"c{len(self.constants)}"))
                value = self.constants[-1].name
            names.append(value)
        self.nodes.append(helper.make_node(kind, names, [output := f"t{len(self.nodes)}"], **attributes))
        return output

    def pair(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def linear(self, values: str, weight: np.ndarray, bias: np.ndarray) -> str:
        if not self.int8:
            return self.op("Add", self.op("MatMul", values, weight.T), bias)
        # Without VNNI, two neighbouring products are added in 16 bits, so the sum of their weights must fit too.
        extremes = np.hstack([weight, weight[:, ::2] + weight[:, 1::2]])
        scale = np.maximum(np.abs(extremes).max(axis=1), 1e-12) / np.float32(127)
        steps = np.rint(weight.T / scale).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", values, steps, scale, "", bias, domain=CONTRIB)

    def patches(self, pixels: str) -> str:
        """The class token and one token a patch, with their positions."""
        kernel, bias = self.pair("embeddings.patch_embeddings.projection")
        values = self.op("Cast", pixels, to=TensorProto.FLOAT)
        values = self.op("Reshape", values, np.array([GRID, PATCH, GRID, PATCH * 3], np.int64))
        values = self.op(
            "Reshape", self.op("Transpose", values, perm=[0, 2, 1, 3]), np.array([1, GRID * GRID, -1], np.int64)
        )
        kernel = kernel.transpose(0, 2, 3, 1) / DEVIATION  # the kernel takes over the scaling of the pixels
        bias = bias - (kernel * MEAN).sum(axis=(1, 2, 3))
        values = self.op("MatMul", values, kernel.reshape(WIDTH, -1).T / np.float32(255))
        positions = self.weights["embeddings.position_embeddings"][0]
        trained = positions[1:].reshape(37, 37, WIDTH).transpose(2, 0, 1)
        resized = np.stack([cv2.resize(plane, (GRID, GRID), interpolation=cv2.INTER_CUBIC) for plane in trained], -1)
        values = self.op("Add", values, resized.reshape(1, -1, WIDTH) + bias)
        return self.op("Concat", self.weights["embeddings.cls_token"] + positions[0], values, axis=1)

    def block(self, tokens: str, prefix: str, *, last: bool) -> str:
        # The norms' gains and the layer scales go into the matrices: fewer steps, and activations that int8 fits.
        def after_norm(norm: str, name: str) -> tuple[np.ndarray, np.ndarray]:
            (gain, shift), (weight, bias) = self.pair(prefix + norm), self.pair(prefix + name)
            return weight * gain, bias + weight @ shift

        def before_scale(name: str, scale: str) -> tuple[np.ndarray, np.ndarray]:
            (weight, bias), gain = self.pair(prefix + name), self.weights[f"{prefix}{scale}.lambda1"]
            return weight * gain[:, None], bias * gain

        def normed(values: str) -> str:
            return self.op("LayerNormalization", values, np.ones(WIDTH, np.float32), epsilon=1e-6)

        asking = context = normed(tokens)
        if last:  # only the class token is read afterwards
            tokens, asking = (
                self.op("Gather", values, np.array([0], np.int64), axis=1) for values in (tokens, context)
            )
        parts = [
            self.linear(values, *after_norm("norm1", f"attention.attention.{part}"))
            for values, part in ((asking, "query"), (context, "key"), (context, "value"))
        ]
        attended = self.op("MultiHeadAttention", *parts, num_heads=HEADS, domain=CONTRIB)
        tokens = self.op("Add", tokens, self.linear(attended, *before_scale("attention.output.dense", "layer_scale1")))
        hidden = self.op("Gelu", self.linear(normed(tokens), *after_norm("norm2", "mlp.fc1")), domain=CONTRIB)
        return self.op("Add", tokens, self.linear(hidden, *before_scale("mlp.fc2", "layer_scale2")))
