import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from tests.images.pictures import decode, difference, encode, exif, png_that_claims, scene
from tsuzuri.core.errors import ItemError
from tsuzuri.images import decoding
from tsuzuri.images.decoding import EncodedImage, to_jpeg

SCENE = scene(1)
KINDS = ["JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP"]
WHITE = (255, 255, 255)


def refusal(data):
    with pytest.raises(ItemError) as raised:
        decode(data)
    return raised.value.reason


@pytest.mark.parametrize(
    ("kind", "mode"), [*((kind, "RGB") for kind in KINDS), ("JPEG", "CMYK"), ("PNG", "P"), ("PNG", "RGBA")]
)
def test_web_formats_give_their_picture_and_export_it(kind, mode):
    data = encode(SCENE.quantize() if mode == "P" else SCENE.convert(mode), kind)
    picture = decode(data)
    assert picture.mode == "RGB"
    assert difference(picture, SCENE) < 5
    exported = Image.open(BytesIO(to_jpeg(data)))
    assert (exported.format, exported.mode) == ("JPEG", "RGB")
    assert difference(exported, picture) < 3


@pytest.mark.parametrize("kind", ["EPS", "TIFF", "ICO", "PPM", "PDF", "JPEG2000"])
def test_other_formats_are_never_opened(kind):
    assert refusal(encode(SCENE, kind)) == "not_an_image"


@pytest.mark.parametrize("data", [b"", b"<!doctype html><title>404</title>", b"<svg/>"])
def test_what_is_no_image(data):
    assert refusal(data) == "not_an_image"


@pytest.mark.parametrize("kind", KINDS)
def test_half_a_file_is_damaged(kind):
    data = encode(SCENE, kind)
    assert refusal(data[: len(data) // 2]) == "damaged"


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_rotation(kind, orientation):
    data = encode(SCENE.reduce(4), kind, exif=exif(orientation))
    upright = ImageOps.exif_transpose(Image.open(BytesIO(data)))
    header = EncodedImage(data)
    assert (header.width, header.height) == upright.size == ((60, 80) if orientation > 4 else (80, 60))
    assert difference(decode(data), upright) == 0
    assert difference(Image.open(BytesIO(to_jpeg(data))), upright) < 5


def test_broken_exif_leaves_the_picture_as_it_is_stored():
    assert difference(decode(encode(SCENE, exif=b"Exif\0\0nonsense")), SCENE) == 0


@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGBA"), ("PNG", "LA"), ("WEBP", "RGBA"), ("AVIF", "RGBA")])
def test_what_is_transparent_is_white_and_stays_hidden(kind, mode):
    picture = SCENE.convert(mode)
    picture.putalpha(0)
    data = encode(picture, kind, exact=True)
    assert decode(data).getcolors() == decode(to_jpeg(data)).getcolors() == [(320 * 240, WHITE)]


def test_half_transparent_black_is_grey():
    assert decode(encode(Image.new("RGBA", (4, 4), (0, 0, 0, 128)))).getpixel((0, 0)) == (127, 127, 127)


@pytest.mark.parametrize(("kind", "mode", "key"), [("GIF", "P", 0), ("PNG", "P", 0), ("PNG", "RGB", (0, 0, 0))])
def test_a_transparent_colour(kind, mode, key):
    assert decode(encode(Image.new(mode, (4, 4)), kind, transparency=key)).getcolors() == [(16, WHITE)]


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    picture = Image.fromarray(np.array([[0, 0x4000, 0x8000, 0xFFFF]], np.uint16))
    assert np.asarray(decode(encode(picture)))[0, :, 0].tolist() == [0, 64, 128, 255]
    assert np.asarray(decode(encode(picture, transparency=0x4000)))[0, :, 0].tolist() == [0, 255, 128, 255]


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "AVIF", "MPO"])
def test_only_the_first_frame_is_seen_and_exported(kind):
    data = encode(SCENE, kind, save_all=True, append_images=[scene(2)])
    assert difference(decode(data), SCENE) < 5
    exported = to_jpeg(data)
    assert difference(decode(exported), SCENE) < 5
    assert exported.count(b"\xff\xd8") == 1


def test_a_jpeg_is_reduced_while_both_sides_stay_long_enough():
    data = encode(SCENE, "JPEG")
    assert [decode(data, side).size for side in (121, 120, 60)] == [(320, 240), (160, 120), (80, 60)]


@pytest.mark.parametrize(
    ("size", "reason"),
    [
        ((10_000, 5_000), "damaged"),
        ((10_000, 5_001), "too_many_pixels"),
        ((65_501, 1), "too_many_pixels"),
        ((2**31 - 1, 2**31 - 1), "too_many_pixels"),
    ],
)
def test_a_bomb_is_refused_from_its_header(size, reason):
    assert refusal(png_that_claims(*size)) == reason


def test_a_jpeg_with_endless_scans_is_refused():
    data = encode(SCENE, "JPEG", progressive=True)
    last_scan = data[data.rindex(b"\xff\xda") : -2]
    assert refusal(data[:-2] + last_scan * 100 + data[-2:]) == "too_many_parts"


def test_a_jpeg_behind_an_empty_one_is_refused():
    assert refusal(b"\xff\xd8\xff\xd9" + encode(SCENE, "JPEG")) == "damaged"


@pytest.mark.parametrize("frame", [b"\xff\xc3", b"\xff\xc9"])
def test_jpeg_codings_that_browsers_do_not_show_are_refused(frame):
    assert refusal(encode(SCENE, "JPEG").replace(b"\xff\xc0", frame, 1)) == "not_an_image"


def test_threads_together_stay_within_the_pixel_budget(monkeypatch):
    monkeypatch.setattr(decoding, "_budget", decoding._PixelBudget(2 * 320 * 240))
    data, holders, counts = encode(SCENE, "BMP"), set(), []

    def hold(_):
        with EncodedImage(data).decoded():
            holders.add(threading.get_ident())
            time.sleep(0.05)
            counts.append(len(holders))
            holders.remove(threading.get_ident())

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(hold, range(6)))
    assert max(counts) == 2


@pytest.mark.parametrize(
    ("mode", "options"),
    [("RGB", {}), ("L", {}), ("RGB", {"progressive": True, "restart_marker_rows": 1}), ("RGB", {"keep_rgb": True})],
)
def test_a_plain_jpeg_keeps_its_pixels_and_loses_all_else(mode, options):
    secrets = {"exif": exif(), "comment": "secret", "xmp": b"secret", "icc_profile": b"secret"}
    data = encode(SCENE.convert(mode), "JPEG", **secrets, **options)
    data = data[:-2] + b"\xff\xfe\x00\x08secret" + data[-2:] + b"secret"
    exported = to_jpeg(data, max_side=320)
    assert b"secret" not in exported
    assert difference(decode(exported), decode(data)) == 0
    assert to_jpeg(exported) == exported


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP"])
@pytest.mark.parametrize("max_side", [None, 100])
def test_no_metadata_survives_encoding(kind, max_side):
    data = encode(SCENE, kind, exif=exif(3), comment="secret", xmp=b"secret", icc_profile=b"secret")
    assert b"secret" in data
    assert b"secret" not in to_jpeg(data, max_side)


def test_scaling_keeps_the_shape_and_never_enlarges():
    data = encode(SCENE, "JPEG", exif=exif(6))
    assert [decode(to_jpeg(data, side)).size for side in (1, 40, 1000)] == [(1, 1), (30, 40), (240, 320)]


SMALL_FILES = [encode(SCENE.reduce(10), kind, exif=exif()) for kind in KINDS]


@settings(max_examples=400)
@given(st.sampled_from(SMALL_FILES), st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), max_size=4))
def test_a_spoilt_file_is_refused_or_exported_as_it_was_seen(original, changes):
    data = bytearray(original)
    for position, value in changes:
        data[position % len(data)] = value
    seen = None
    with contextlib.suppress(ItemError):
        seen = decode(bytes(data))
    if seen:
        exported = decode(to_jpeg(bytes(data)))
        assert exported.size == seen.size
        assert not EncodedImage(bytes(data)).is_plain_jpeg or difference(exported, seen) == 0


@pytest.mark.slow
def test_every_real_image_decodes_and_exports(web_sample):
    paths = [path for path in sorted((web_sample / "images").iterdir()) if path.suffix != ".svg"]
    assert len(paths) > 70
    for path in paths:
        data = path.read_bytes()
        assert difference(decode(to_jpeg(data)).convert("L"), decode(data).convert("L")) < 4, path.name
