import hashlib
import subprocess
import sys

import pytest

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.image_bytes import read_image
from tsuzuri.storage.scores import FOLDER, ScoreCache

KEYS = [f"07{number << 8:062x}" for number in (5, 0, 3, 9)]


@pytest.fixture(autouse=True)
def run_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def filled_file():
    cache = ScoreCache("model", "d")
    for number, key in enumerate(KEYS):
        cache.put(key, (number,))
    (path,) = FOLDER.rglob("*.bin")
    return path


def stored(name="model", layout="d"):
    cache = ScoreCache(name, layout)
    return [cache.get(key) for key in KEYS]


def test_values_come_back_only_under_their_name_and_layout():
    filled_file()
    assert stored() == [(0,), (1,), (2,), (3,)]
    assert stored("other") == stored(layout="q") == [None] * 4


def test_a_cut_at_any_byte_loses_only_what_follows():
    path = filled_file()
    whole = path.read_bytes()
    record = len(whole) // 4
    for length in range(3 * record, 4 * record):
        path.write_bytes(whole[:length])
        assert stored() == [(0,), (1,), (2,), None]
        ScoreCache("model", "d").put(KEYS[3], (3,))
        assert path.read_bytes() == whole


def test_a_changed_byte_loses_only_its_record():
    path = filled_file()
    whole = path.read_bytes()
    for position in range(len(whole) // 4):
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 1]) + whole[position + 1 :])
        assert stored() == [None, (1,), (2,), (3,)]
        ScoreCache("model", "d").put(KEYS[0], (0,))
        assert stored() == [(0,), (1,), (2,), (3,)]


def test_a_write_that_finds_no_room_is_named_and_loses_nothing():
    program = f"""
import resource
from tsuzuri.storage.scores import ScoreCache
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
for number, key in enumerate({KEYS}):
    ScoreCache("model", "d").put(key, (number,))
"""
    ended = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    assert "007.bin cannot be written" in ended.stderr
    assert stored() == [(0,), (1,), None, None]


def test_image_bytes_are_checked(tmp_path):
    pack = tmp_path / "images.pack"
    ref = {"sha256": hashlib.sha256(b"image").hexdigest(), "path": "images.pack", "offset": 2, "length": 5}
    with pytest.raises(TsuzuriError, match=r"images\.pack .* cannot be read"):
        read_image(ref)
    pack.write_bytes(b"..image..")
    assert read_image(ref) == b"image"
    for other in (b"..imagE..", b"..ima"):
        pack.write_bytes(other)
        with pytest.raises(TsuzuriError, match=r"images\.pack has changed"):
            read_image(ref)
