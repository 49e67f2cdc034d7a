import pytest
from PIL import Image, ImageDraw

from tests.images.pictures import decode, encode, scene, screenshot, title_card
from tsuzuri.signals.title_cards import title_card_score


def framed_on_a_gradient():
    picture = Image.linear_gradient("L").resize((1200, 630)).point(lambda level: 180 + level // 4).convert("RGB")
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((40, 40, 1160, 590), 20, outline="teal", width=8)
    pen.ellipse((80, 480, 160, 560), "orange")
    pen.text((100, 200), "Notes on mending\nan old fishing net", "black", font_size=80, spacing=30)
    pen.text((950, 520), "@harbour", "black", font_size=28)
    return picture


def bar_chart():
    picture = Image.new("RGB", (800, 450), "white")
    pen = ImageDraw.Draw(picture)
    for number, left in enumerate(range(60, 740, 60)):
        pen.rectangle((left, 400 - 25 * (number + 1), left + 35, 400), "steelblue")
        pen.text((left, 410), str(2010 + number), "black", font_size=14)
    return picture


CARDS = {"plain": title_card, "dark": lambda: title_card((800, 450), "navy", "white"), "framed": framed_on_a_gradient}
OTHERS = {
    "photograph": lambda: scene(1, (600, 315)),
    "screenshot": lambda: screenshot((900, 500)),
    "small screenshot": lambda: screenshot((600, 400)),
    "chart": bar_chart,
    "poster": lambda: title_card((630, 900)),
    "blank": lambda: Image.new("RGB", (300, 200), "white"),
    "two pixels high": lambda: Image.new("RGB", (3, 2)),
}


@pytest.mark.parametrize("kind", [*CARDS, *OTHERS])
def test_title_cards_are_told_from_other_plain_pictures(kind):
    picture = decode(encode((CARDS | OTHERS)[kind](), "JPEG", quality=80))
    assert (title_card_score(picture) >= 0.6) == (kind in CARDS)
