import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.images.pictures import encode, scene
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.images.classifiers import FiveClass
from tsuzuri.images.decoding import LEAST_SIDE, EncodedImage
from tsuzuri.stages import convert_model

# What nsfwjs 4.3.0's `classify` gives on TensorFlow.js 4.22.0's CPU backend for `scene(seed, size)` saved as a PNG:
# drawings, hentai, neutral, porn, sexy.
NSFWJS = {
    (0, (224, 224)): [0.028381, 0.011189, 0.905536, 0.050325, 0.004568],
    (1, (150, 200)): [0.004803, 0.003539, 0.983994, 0.00724, 0.000424],
    (2, (333, 517)): [0.012411, 0.01149, 0.968493, 0.006949, 0.000657],
    (3, (640, 480)): [0.017917, 0.018722, 0.961739, 0.00154, 8.3e-05],
    (4, (1200, 800)): [0.009237, 0.001022, 0.989303, 0.000397, 4.1e-05],
    (5, (224, 300)): [0.006619, 0.007518, 0.977535, 0.007801, 0.000526],
    (6, (447, 447)): [0.006218, 0.004565, 0.985816, 0.003157, 0.000245],
    (7, (801, 601)): [0.02122, 0.01538, 0.938212, 0.023131, 0.002057],
}


def converted(weights, target):
    convert_model.run(Job({}, outputs={"model": target}, runtime={"models": {"five_class_weights": str(weights)}}))
    return target


@pytest.mark.slow
def test_scores_are_those_of_tensorflow_js(five_class):
    classifier = FiveClass(five_class)
    for (seed, size), expected in NSFWJS.items():
        with EncodedImage(encode(scene(seed, size), compress_level=1)).decoded(LEAST_SIDE) as picture:
            scores = classifier.score(classifier.prepare(picture))
        assert list(scores.values()) == pytest.approx([*expected, expected[1] + expected[3]], abs=1e-4)


@settings(max_examples=20)
@given(st.integers(1, 700), st.integers(1, 700))
def test_the_resize_is_bilinear_with_aligned_corners(width, height):
    expected = pixels = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    for axis, length in enumerate((height, width)):
        samples = np.linspace(0, length - 1, 224)
        weights = np.maximum(0, 1 - np.abs(samples[:, np.newaxis] - np.arange(length)))
        expected = np.moveaxis(np.tensordot(weights, expected, (1, axis)), 0, axis)
    assert np.abs(FiveClass(Path()).prepare(Image.fromarray(pixels)) - expected / 255).max() < 1e-6


def test_a_picture_larger_than_pillows_blocks_is_resized():
    assert np.allclose(FiveClass(Path()).prepare(Image.new("RGB", (3000, 2000), (255, 51, 0))), [1, 0.2, 0])


def test_conversion_gives_the_same_bytes(five_class_weights, five_class, tmp_path):
    assert converted(five_class_weights, tmp_path / "again.onnx").read_bytes() == five_class.read_bytes()


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("group1-shard1of1", lambda data: data[:-1], "smaller"),
        ("group1-shard1of1", lambda data: data + b"0", "should hold"),
        ("group1-shard1of1", None, "group1-shard1of1"),
        ("model.json", None, "model.json"),
        ("model.json", lambda _: b"<html>", "JSON"),
        ("model.json", lambda _: json.dumps({"weightsManifest": [], "modelTopology": {}}).encode(), "model_config"),
        ("model.json", lambda data: data.replace(b'"Dropout"', b'"LSTM"'), "LSTM layer"),
        ("model.json", lambda data: data.replace(b"channels_last", b"channels_first"), "channels_first"),
    ],
)
def test_other_files_are_refused_with_the_cause(five_class_weights, tmp_path, name, spoil, cause):
    for source in five_class_weights.iterdir():
        if source.name != name:
            shutil.copyfile(source, tmp_path / source.name)
        elif spoil:
            (tmp_path / name).write_bytes(spoil(source.read_bytes()))
    with pytest.raises(TsuzuriError, match=cause):
        converted(tmp_path, tmp_path / "model.onnx")
    assert not (tmp_path / "model.onnx").exists()
