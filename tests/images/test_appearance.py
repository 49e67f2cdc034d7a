from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.images.pictures import decode, encode, scene
from tsuzuri.images.appearance import appearance_of
from tsuzuri.images.exclusion import MAX_COARSE_BITS, MAX_FINE_BITS, ExclusionList
from tsuzuri.images.repeats import similar_hashes

SCENES = [scene(seed) for seed in range(20)]


def copy_of(picture):
    return decode(encode(picture.resize((200, 150)), "JPEG", quality=70))


def hash_of(picture):
    return appearance_of(picture).coarse_hash.hex()


def test_copies_are_the_same_picture_and_others_are_not():
    assert all(similar_hashes(hash_of(picture), hash_of(copy_of(picture))) for picture in SCENES)
    assert not any(similar_hashes(a, b) for a, b in combinations(map(hash_of, SCENES), 2))


def test_the_boundary_of_sameness():
    assert similar_hashes("0" * 16, f"{0b11:016x}")
    assert not similar_hashes("0" * 16, f"{0b111:016x}")


def test_an_exclusion_list_matches_copies_of_its_own_pictures_alone():
    listed = ExclusionList([appearance_of(picture) for picture in SCENES[:10]])
    assert [appearance_of(copy_of(picture)) in listed for picture in SCENES] == [True] * 10 + [False] * 10
    assert appearance_of(SCENES[0]) not in ExclusionList([])


@pytest.mark.parametrize(("field", "limit"), [("coarse_hash", MAX_COARSE_BITS), ("fine_hash", MAX_FINE_BITS)])
def test_the_boundaries_of_exclusion(field, limit):
    listed = appearance_of(SCENES[0])
    bits = getattr(listed, field)
    for flips in (limit, limit + 1):
        changed = listed._replace(**{field: (int.from_bytes(bits) ^ (2**flips - 1)).to_bytes(len(bits))})
        assert (changed in ExclusionList([listed])) == (flips == limit)


@pytest.mark.parametrize("colour", ["white", "black", "teal"])
def test_one_colour_is_blank_even_with_a_speck_or_noise(colour):
    picture = Image.new("RGB", (600, 400), colour)
    assert appearance_of(picture).blankness == 1
    ImageDraw.Draw(picture).ellipse((290, 190, 310, 210), "grey")
    noisy = np.asarray(picture) + np.random.default_rng(0).integers(-8, 9, (400, 600, 3))
    assert 0.99 <= appearance_of(Image.fromarray(noisy.clip(0, 255).astype(np.uint8))).blankness < 1


@pytest.mark.parametrize("side", [300, 1200, 3000])
@pytest.mark.parametrize(
    "draw",
    [
        lambda pen, side: pen.circle((side / 2, side / 2), side / 4, outline="black"),
        lambda pen, side: pen.line([(x * side / 10, y * side / 10) for x, y in [(1, 1), (1, 9), (9, 9)]], "black"),
        lambda pen, side: pen.text(
            (side / 10, side / 2), "Closed on Monday, open at nine", "black", font_size=side / 20
        ),
    ],
    ids=["hairline circle", "chart axes", "one line of text"],
)
def test_sparse_marks_on_white_are_not_blank(side, draw):
    picture = Image.new("RGB", (side, side), "white")
    draw(ImageDraw.Draw(picture), side)
    assert appearance_of(picture).blankness < 0.99
