import hashlib

import pytest

from tests.images.pictures import encode, scene, screenshot
from tsuzuri.images.repeats import repeats_any

PHOTO, STEP = scene(0, (640, 480)), screenshot((1600, 900))


@pytest.mark.parametrize(
    ("first", "second", "is_repeat"),
    [
        (PHOTO, PHOTO.resize((200, 150)), True),
        (PHOTO, PHOTO.crop((0, 20, 640, 460)).resize((320, 220)), True),
        (STEP, STEP.resize((800, 450)), True),
        (STEP, screenshot((1600, 900), last_word="failed"), False),
        (PHOTO, PHOTO.convert("L"), False),
    ],
    ids=["thumbnail", "cut thumbnail", "smaller screenshot", "next step", "without colour"],
)
def test_pixels_confirm_a_copy_and_nothing_else(first, second, is_repeat, tmp_path):
    refs = []
    for name, picture in {"first": first, "second": second}.items():
        length = (tmp_path / name).write_bytes(data := encode(picture, "JPEG", quality=80))
        sha256 = hashlib.sha256(data).hexdigest()
        refs.append({"sha256": sha256, "path": str(tmp_path / name), "offset": 0, "length": length})
    assert repeats_any(refs[1], refs[:1]) == is_repeat
