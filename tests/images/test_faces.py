import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.images.inspecting import checksum, fetched, run, small_model
from tests.images.pictures import decode, difference, encode, exif, scene, screenshot
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.images.blurring import MAX_BOXES, blur, packed
from tsuzuri.images.decoding import to_jpeg
from tsuzuri.images.faces import FaceDetector

pytestmark = pytest.mark.usefixtures("run_folder")


def noise(size):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (*size[::-1], 3), np.uint8))


@pytest.mark.parametrize("count", [1, MAX_BOXES, 100])
def test_every_box_is_blurred_and_the_rest_stays_sharp(count):
    corners = np.array([(number % 10 / 20, number // 10 / 20) for number in range(count)])
    boxes, picture = np.hstack([corners, corners + 0.03]), noise((1000, 1000))
    blur(picture, packed(boxes))
    pixels = np.asarray(picture)
    for left, top, right, bottom in (boxes * 1000).astype(int):
        assert pixels[top:bottom, left:right].std() < 15
    assert np.array_equal(pixels[550:], np.asarray(noise((1000, 1000)))[550:])


@pytest.mark.parametrize("scale", [0.2, 1, 3])
def test_a_face_is_found_at_any_size_and_not_after_blurring(face_model, portrait, scale):
    detector = FaceDetector(face_model)
    picture = portrait.resize([round(side * scale) for side in portrait.size])
    (box,) = boxes = detector.find(picture)
    assert box == pytest.approx([0.27, 0.22, 0.79, 0.75], abs=0.08)
    assert not len(detector.find(decode(to_jpeg(encode(picture, "JPEG"), 800, face_boxes=packed(boxes)))))


def test_faces_are_counted_once_and_their_boxes_follow_the_upright_picture(face_model, portrait):
    upright = scene(0, (900, 450))
    upright.paste(portrait.resize((168, 225)), (0, 0))
    upright.paste(portrait.resize((84, 112)), (200, 0))
    sideways = encode(upright.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif(6), quality=95)
    table, models = fetched([sideways, empty := encode(screenshot())]), {"five_class": small_model(5)}
    counted, _ = run([table], models | {"faces": face_model}, face_model="yunet")
    assert [
        (counted[checksum(data)]["faces"], counted[checksum(data)]["face_boxes"]) for data in (sideways, empty)
    ] == [
        (2, None),
        (0, None),
    ]
    assert run([table])[0][checksum(sideways)]["faces"] is None

    Path("a.pack").unlink()
    rows, _ = run([table], models | {"faces": "not needed again"}, face_model="yunet", blur_faces=True)
    assert rows[checksum(empty)]["face_boxes"] is None
    blurred = decode(to_jpeg(sideways, face_boxes=rows[checksum(sideways)]["face_boxes"]))
    face, elsewhere = (60, 70, 120, 150), (400, 0, 900, 450)
    assert difference(blurred.crop(face), upright.crop(face)) > 10
    assert difference(blurred.crop(elsewhere), upright.crop(elsewhere)) < 2


def test_another_kind_of_model_fails_the_job():
    models = {"five_class": small_model(5), "faces": shutil.copy(small_model(2), "faces.onnx")}
    with pytest.raises(TsuzuriError, match=r"not a working faces model.*models\.faces"):
        run([fetched([encode(scene(0))])], models, face_model="other")
