import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or every job of every run would compile the package anew.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache_folder(tmp_path_factory):
    """Models are shared through the user's cache folder, which tests leave alone."""
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    os.environ.setdefault("UV_CACHE_DIR", str(Path.home() / ".cache/uv"))
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so there a skipped test is one that failed to run."""
    report = yield
    if report.skipped and os.environ.get("TSUZURI_SKIP_NOTHING"):
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report


def folder_from_environment(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set; see docs/architecture.md")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def web_sample():
    """Real pages, images and WARC files, which may not be copied into the project."""
    return folder_from_environment("TSUZURI_WEB_SAMPLE")


@pytest.fixture(scope="session")
def web_manifest(web_sample):
    return [json.loads(line) for line in (web_sample / "manifest.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="session")
def five_class_weights():
    """The folder with the five-class NSFW model's TensorFlow.js files."""
    return folder_from_environment("TSUZURI_FIVE_CLASS")


@pytest.fixture(scope="session")
def face_model():
    return folder_from_environment("TSUZURI_FACES")


@pytest.fixture(scope="session")
def sites():
    return folder_from_environment("TSUZURI_SITES")


@pytest.fixture(scope="session")
def portrait(sites):
    """A real photograph of one face."""
    from PIL import Image

    return Image.open(sites / "images/0c539051e34f").convert("RGB")


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and workers that collect different ids refuse to run."""
    return argname if isinstance(val, bytes) else None
