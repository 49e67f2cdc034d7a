import pytest

from tsuzuri.images.tfjs_to_onnx import convert


@pytest.fixture
def run_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def five_class(five_class_weights, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "five-class.onnx"
    path.write_bytes(convert(five_class_weights).SerializeToString(deterministic=True))
    return path
