"""An 8-bit copy of the five-class model, which onnxruntime runs in less than half the time.

onnxruntime's own quantiser needs real pictures to calibrate on, and rounds the weights a second time, which doubles
the error. Here the ranges follow from the model's own statistics, so every machine makes the same copy.
"""

from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from tsuzuri.images.onnx_graph import GraphBuilder

RELU_LIMIT = 6
DEVIATIONS = 6
"""A value that no ReLU limits is cut off at this many standard deviations of its widest channel."""
LARGEST_WEIGHT = 127
LARGEST_BIAS = 2**30

Floats = NDArray[np.float64]


class _Value(NamedTuple):
    name: str
    step: float = 0
    """What one of its 256 levels is worth."""
    deviations: Floats = np.zeros(0)
    """Of each channel, as in training."""
    pads: tuple[int, ...] = ()
    """Left for the next convolution to add."""


def quantised(model: onnx.ModelProto) -> onnx.ModelProto:
    """`model` is what `tfjs_to_onnx.convert` makes of a MobileNetV2. Its small dense layers keep their precision."""
    return _Quantiser(model.graph).build()


class _Quantiser(GraphBuilder):
    def __init__(self, graph: onnx.GraphProto) -> None:
        super().__init__()
        self._graph = graph
        self._weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        self._reader_of = {name: node for node in graph.node for name in node.input}
        self._values: dict[str, _Value] = {}

    def build(self) -> onnx.ModelProto:
        first, *others = self._graph.node
        self._values[first.output[0]] = self._rounded(self.node(first.op_type, first.input, **_attributes(first)), 0, 1)
        for node in others:
            if node.op_type == "Pad":
                _, _, top, left, _, _, bottom, right = self._weights[node.input[1]].tolist()
                self._values[node.output[0]] = self._values[node.input[0]]._replace(pads=(top, left, bottom, right))
            elif node.op_type == "Conv":
                self._convolution(node)
            elif node.op_type == "Add":
                a, b = (self._values[name] for name in node.input)
                total = self.node("Add", [a.name, b.name])
                self._values[node.output[0]] = self._unlimited(total, np.hypot(a.deviations, b.deviations))
            elif node.op_type not in ("BatchNormalization", "Clip"):  # Those went into their convolution.
                self._copy(node)
        return self.classifier(self._graph.name, self._graph.input, self._values[self._graph.output[0].name].name)

    def _copy(self, node: onnx.NodeProto) -> None:
        source, *constants = node.input
        inputs = [self._values[source].name, *(self.constant(self._weights[name]) for name in constants)]
        self._values[node.output[0]] = _Value(self.node(node.op_type, inputs, **_attributes(node)))

    def _convolution(self, node: onnx.NodeProto) -> None:
        """Together with the normalisation after it, and any ReLU after that."""
        source, normalisation = self._values[node.input[0]], self._reader_of[node.output[0]]
        gamma, beta, mean, variance = (self._weights[name].astype(np.float64) for name in normalisation.input[1:])
        gain = gamma / np.sqrt(variance + _attributes(normalisation)["epsilon"])
        terms = self._kernel_and_bias(self._weights[node.input[1]], gain, beta - mean * gain, source.step)
        padding = {"pads": source.pads} if source.pads else {}
        result = self.node("Conv", [source.name, *terms], **_attributes(node), **padding)
        if (relu := self._reader_of[normalisation.output[0]]).op_type == "Clip":
            self._values[relu.output[0]] = self._rounded(result, 0, RELU_LIMIT)
        else:
            self._values[normalisation.output[0]] = self._unlimited(result, np.abs(gain) * np.sqrt(variance))

    def _kernel_and_bias(self, kernel: NDArray[np.float32], gain: Floats, bias: Floats, input_step: float) -> list[str]:
        """The published weights have only 256 values. A channel that can keep their spacing loses nothing."""
        spacing = np.diff(np.unique(kernel)).min()
        steps = np.maximum(np.abs(kernel).max(axis=(1, 2, 3)) / LARGEST_WEIGHT, spacing) * np.abs(gain)
        steps = np.maximum(steps, np.abs(bias) / (input_step * LARGEST_BIAS))
        levels = kernel * (gain / steps)[:, None, None, None]
        return [
            self._by_channel(levels.round().astype(np.int8), steps),
            self._by_channel((bias / (steps * input_step)).round().astype(np.int32), steps * input_step),
        ]

    def _by_channel(self, levels: NDArray[np.signedinteger[Any]], steps: Floats) -> str:
        terms = levels, steps.astype(np.float32), np.zeros(len(steps), levels.dtype)
        return self.node("DequantizeLinear", [self.constant(term) for term in terms], axis=0)

    def _unlimited(self, name: str, deviations: Floats) -> _Value:
        limit = DEVIATIONS * deviations.max()
        return self._rounded(name, -limit, limit)._replace(deviations=deviations)

    def _rounded(self, name: str, low: float, high: float) -> _Value:
        """To 256 levels and back. onnxruntime runs in integers whatever lies between two such pairs of nodes."""
        step = (high - low) / 255
        terms = [self.constant(np.array(step, np.float32)), self.constant(np.array(128 if low else 0, np.uint8))]
        return _Value(self.node("DequantizeLinear", [self.node("QuantizeLinear", [name, *terms]), *terms]), step)


def _attributes(node: onnx.NodeProto) -> dict[str, Any]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
