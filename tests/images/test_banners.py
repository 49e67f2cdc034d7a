import numpy as np
import pytest
from PIL import Image, ImageDraw

from tests.images.pictures import decode, encode, lettered, scene, screenshot
from tsuzuri.signals.banners import banner_score


def flow_chart():
    picture = Image.new("RGB", (1000, 260), "white")
    pen = ImageDraw.Draw(picture)
    for left in range(20, 900, 200):
        pen.rectangle((left, 80, left + 140, 180), outline="black")
        pen.text((left + 20, 110), "read pages\nand sort", "black", font_size=15)
        pen.line((left + 140, 130, left + 200, 130), "black")
    return picture


def photograph(size):
    grain = np.random.default_rng(0).integers(-25, 26, (size[1] // 3, size[0] // 3, 1))
    return Image.fromarray((np.asarray(scene(1, grain.shape[1::-1])) + grain).clip(0, 255).astype(np.uint8)).resize(
        size
    )


BANNERS = {
    "coloured": lambda: lettered(Image.new("RGB", (970, 250), "crimson")),
    "logo on white": lambda: lettered(Image.new("RGB", (700, 200), "white"), "navy"),
    "on a photograph": lambda: lettered(photograph((1200, 400))),
    "skyscraper": lambda: lettered(Image.new("RGB", (600, 160), "teal")).rotate(90, expand=True),
}
CONTENT = {
    "settings page": screenshot,
    "terminal": lambda: screenshot((900, 180), "#1e1e28", "lightgreen"),
    "flow chart": flow_chart,
    "long page": lambda: screenshot((400, 1200)),
    "a phone's screen": lambda: scene(0, (390, 844)),
    "a phone's photograph": lambda: photograph((1000, 450)),
    "poster of ordinary shape": lambda: lettered(Image.new("RGB", (600, 300), "crimson")),
}


@pytest.mark.parametrize("kind", [*BANNERS, *CONTENT])
def test_banners_are_told_from_other_long_pictures(kind):
    picture = decode(encode((BANNERS | CONTENT)[kind](), "JPEG", quality=80))
    assert (banner_score(picture) >= 0.5) == (kind in BANNERS)
