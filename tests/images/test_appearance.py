from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from tests.images.pictures import decode, encode, scene
from tsuzuri.images.appearance import COARSE_BYTES, WHOLE, Cells
from tsuzuri.images.exclusion import MAX_COARSE_BITS, MAX_FINE_BITS, WINDOWS, ExclusionList, listed_hashes
from tsuzuri.images.repeats import similar_hashes

SCENES = [scene(seed) for seed in range(20)]
CHANGES = {
    "none": lambda picture: picture,
    "a tenth off the left": lambda picture: picture.crop((32, 0, 320, 240)),
    "a sixth off the bottom": lambda picture: picture.crop((0, 0, 320, 200)),
    "cut all round": lambda picture: picture.crop((16, 12, 304, 228)),
    "white border": lambda picture: ImageOps.expand(picture, 25, "white"),
    "two borders": lambda picture: ImageOps.expand(ImageOps.expand(picture, 12, "white"), 12, "black"),
    "bars": lambda picture: ImageOps.expand(picture, (0, 40), "black"),
}


def copy_of(picture):
    return decode(encode(picture.resize((picture.width * 5 // 8, picture.height * 5 // 8)), "JPEG", quality=70))


def hash_of(picture):
    return Cells(picture).hashes([WHOLE])[0][:COARSE_BYTES].hex()


def exclusion_list(pictures):
    return ExclusionList([listed_hashes(Cells(picture)) for picture in pictures])


def is_excluded(picture, listed):
    cells = Cells(picture)
    return listed.matches(*cells.hashes([WHOLE, cells.inside_borders()]))


def test_copies_have_similar_hashes_and_others_do_not():
    assert all(similar_hashes(hash_of(picture), hash_of(copy_of(picture))) for picture in SCENES)
    assert not any(similar_hashes(a, b) for a, b in combinations(map(hash_of, SCENES), 2))


def test_the_boundary_of_similar_hashes():
    assert similar_hashes("0" * 16, f"{0b11:016x}")
    assert not similar_hashes("0" * 16, f"{0b111:016x}")


@pytest.fixture(scope="module")
def first_ten():
    return exclusion_list(SCENES[:10])


@pytest.mark.parametrize("change", CHANGES)
def test_an_exclusion_list_matches_copies_of_its_own_pictures_alone(change, first_ten):
    copies = [copy_of(CHANGES[change](picture)) for picture in SCENES]
    assert [is_excluded(picture, first_ten) for picture in copies] == [True] * 10 + [False] * 10
    assert not is_excluded(copies[0], exclusion_list([]))


def test_a_plain_part_of_a_listed_picture_matches_nothing():
    listed, other = Image.new("RGB", (320, 240), "white"), Image.new("RGB", (320, 240), "white")
    listed.paste(SCENES[0].resize((40, 240)))
    other.paste("black", (100, 60, 260, 200))
    assert not is_excluded(other, exclusion_list([listed]))


@pytest.mark.parametrize(("lowest_bit", "limit"), [(256, MAX_COARSE_BITS), (0, MAX_FINE_BITS)])
def test_the_boundaries_of_exclusion(lowest_bit, limit):
    (bits,) = Cells(SCENES[0]).hashes([WHOLE])
    for flips in (limit, limit + 1):
        changed = (int.from_bytes(bits) ^ (2**flips - 1) << lowest_bit).to_bytes(len(bits))
        assert ExclusionList([bits * WINDOWS]).matches(changed) == (flips == limit)


@pytest.mark.parametrize("colour", ["white", "black", "teal"])
def test_one_colour_is_blank_even_with_a_speck_or_noise(colour):
    picture = Image.new("RGB", (600, 400), colour)
    assert Cells(picture).blankness() == 1
    ImageDraw.Draw(picture).ellipse((290, 190, 310, 210), "grey")
    noisy = np.asarray(picture) + np.random.default_rng(0).integers(-8, 9, (400, 600, 3))
    assert 0.99 <= Cells(Image.fromarray(noisy.clip(0, 255).astype(np.uint8))).blankness() < 1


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
    assert Cells(picture).blankness() < 0.99
