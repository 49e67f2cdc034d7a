"""Turning a TensorFlow.js layers model into ONNX. It knows the layers of MobileNetV2 and refuses all others."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.images.onnx_graph import GraphBuilder
from tsuzuri.storage.user_files import open_text

Config = dict[str, Any]


def convert(folder: Path) -> onnx.ModelProto:
    """The model takes a batch of height × width × channel pictures, as the original does."""
    with open_text(folder / "model.json") as stream:
        text = stream.read()
    try:
        description = json.loads(text)
        graph = _Graph(_read_weights(folder, description["weightsManifest"]))
        model = graph.build(description["modelTopology"]["model_config"]["config"])
        onnx.checker.check_model(model, full_check=True)
    except (
        LookupError,
        TypeError,
        ValueError,
        OSError,
        onnx.checker.ValidationError,
        onnx.shape_inference.InferenceError,
    ) as error:
        raise TsuzuriError(
            f"{folder} cannot be converted ({type(error).__name__}: {error}). "
            "Set models.five_class to a whole copy of nsfwjs's models/mobilenet_v2 folder."
        ) from None
    return model


def _read_weights(folder: Path, manifest: list[Config]) -> dict[str, NDArray[np.float32]]:
    weights = {}
    for group in manifest:
        data = b"".join((folder / path).read_bytes() for path in group["paths"])
        offset = 0
        for entry in group["weights"]:
            quantisation = entry.get("quantization", {"dtype": entry["dtype"]})
            stored = np.frombuffer(data, quantisation["dtype"], math.prod(entry["shape"]), offset)
            offset += stored.nbytes
            values = stored.astype(np.float64) * quantisation.get("scale", 1) + quantisation.get("min", 0)
            weights[entry["name"]] = values.astype(np.float32).reshape(entry["shape"])
        if offset != len(data):
            raise ValueError(f"{', '.join(group['paths'])} should hold {offset} bytes, not {len(data)}")
    return weights


class _Graph(GraphBuilder):
    """Each layer's method adds its nodes and returns the name of its output. Inside, channels come first."""

    def __init__(self, weights: dict[str, NDArray[np.float32]]) -> None:
        super().__init__()
        self._weights = weights
        self._inputs: list[onnx.ValueInfoProto] = []

    def build(self, network: Config) -> onnx.ModelProto:
        methods: dict[str, Callable[..., str]] = {
            "InputLayer": self._input,
            "ZeroPadding2D": self._padding,
            "Conv2D": self._convolution,
            "DepthwiseConv2D": self._depthwise_convolution,
            "BatchNormalization": self._normalisation,
            "ReLU": self._relu,
            "Add": lambda _, first, second: self.node("Add", [first, second]),
            "AveragePooling2D": self._pooling,
            "Flatten": self._flatten,
            "Dropout": lambda _, source: source,
            "Dense": self._dense,
        }
        outputs: dict[str, str] = {}
        for layer in network["layers"]:
            if layer["class_name"] not in methods:
                raise ValueError(f"it has a {layer['class_name']} layer")
            _require(layer["config"], data_format="channels_last")
            sources = [outputs[source[0]] for call in layer["inbound_nodes"] for source in call]
            outputs[layer["name"]] = methods[layer["class_name"]](layer["config"], *sources)
        ((last, *_),) = network["output_layers"]
        return self.classifier(network["name"], self._inputs, outputs[last])

    def _weight(self, layer: Config, name: str) -> NDArray[np.float32]:
        return self._weights[f"{layer['name']}/{name}"]

    def _input(self, layer: Config) -> str:
        shape = ["batch", *layer["batch_input_shape"][1:]]
        self._inputs.append(helper.make_tensor_value_info(layer["name"], onnx.TensorProto.FLOAT, shape))
        return self.node("Transpose", [layer["name"]], perm=[0, 3, 1, 2])

    def _padding(self, layer: Config, source: str) -> str:
        (top, bottom), (left, right) = layer["padding"]
        return self.node("Pad", [source, self.constant(np.array([0, 0, top, left, 0, 0, bottom, right], np.int64))])

    def _convolution(self, layer: Config, source: str) -> str:
        return self._filter(layer, source, self._weight(layer, "kernel").transpose(3, 2, 0, 1), groups=1)

    def _depthwise_convolution(self, layer: Config, source: str) -> str:
        _require(layer, depth_multiplier=1)
        kernel = self._weight(layer, "depthwise_kernel").transpose(2, 3, 0, 1)
        return self._filter(layer, source, kernel, groups=len(kernel))

    def _filter(self, layer: Config, source: str, kernel: NDArray[np.float32], groups: int) -> str:
        _require(layer, activation="linear", use_bias=False, dilation_rate=[1, 1])
        # onnxruntime merges a Pad into the convolution after it only when auto_pad is not set.
        padding = {"valid": "NOTSET", "same": "SAME_UPPER"}[layer["padding"]]
        inputs = [source, self.constant(kernel)]
        return self.node("Conv", inputs, strides=layer["strides"], auto_pad=padding, group=groups)

    def _normalisation(self, layer: Config, source: str) -> str:
        _require(layer, axis=-1)
        terms = [self._weight(layer, name) for name in ("gamma", "beta", "moving_mean", "moving_variance")]
        return self.node("BatchNormalization", [source, *map(self.constant, terms)], epsilon=layer["epsilon"])

    def _relu(self, layer: Config, source: str) -> str:
        _require(layer, negative_slope=0, threshold=0)
        limits = [self.constant(np.array(float(limit), np.float32)) for limit in (0, layer["max_value"])]
        return self.node("Clip", [source, *limits])

    def _pooling(self, layer: Config, source: str) -> str:
        _require(layer, padding="valid")
        return self.node("AveragePool", [source], kernel_shape=layer["pool_size"], strides=layer["strides"])

    def _flatten(self, _: Config, source: str) -> str:
        return self.node("Flatten", [self.node("Transpose", [source], perm=[0, 2, 3, 1])])

    def _dense(self, layer: Config, source: str) -> str:
        terms = [self.constant(self._weight(layer, name)) for name in ("kernel", "bias")]
        activation = {"relu": "Relu", "softmax": "Softmax"}[layer["activation"]]
        return self.node(activation, [self.node("Gemm", [source, *terms])])


def _require(layer: Config, **expected: object) -> None:
    for key, value in expected.items():
        if layer.get(key, value) != value:
            raise ValueError(f"the layer {layer['name']} has {key} {layer[key]}")
