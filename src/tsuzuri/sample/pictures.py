"""The sample's pictures: small landscapes. A file's name decides what it shows, so equal names are equal pictures."""

import io
from pathlib import PurePosixPath
from random import Random

from PIL import Image, ImageDraw

Colour = tuple[int, int, int]

_SIZE = (320, 240)
_ODD_SIZES = {"too-small": (149, 149), "too-wide": (1300, 160), "too-tall": (160, 650), "strip": (640, 160)}
_FORMATS = {".png": "PNG", ".webp": "WEBP", ".gif": "GIF"}
_PALETTES: list[tuple[Colour, Colour, Colour]] = [  # sky, horizon, land
    ((84, 156, 222), (222, 240, 250), (38, 104, 66)),
    ((28, 40, 92), (128, 146, 204), (16, 36, 58)),
    ((110, 190, 204), (240, 248, 226), (84, 128, 48)),
    ((104, 104, 186), (250, 226, 170), (52, 62, 104)),
    ((150, 180, 208), (246, 248, 252), (62, 98, 128)),
]


def picture_file(name: str) -> bytes:
    path = PurePosixPath(name)
    if path.stem == "white-paper":
        picture = Image.new("RGB", _SIZE, (250, 250, 248))
    elif path.stem == "too-long":
        picture = Image.new("1", (20_001, 150))
        picture.paste(1, (0, 0, 10_000, 150))
    else:
        picture = _landscape(Random(path.stem)).resize(_ODD_SIZES.get(path.stem, _SIZE), Image.Resampling.BOX)
    file = io.BytesIO()
    picture.save(file, _FORMATS.get(path.suffix, "JPEG"))
    content = file.getvalue()
    return content[: len(content) // 3] if path.stem == "corrupt" else content


def _landscape(random: Random) -> Image.Image:
    """Drawn at twice the size, so that shrinking smooths the edges."""
    width, height = 640, 480
    sky, horizon, land = random.choice(_PALETTES)
    picture = Image.new("RGB", (width, height))
    draw = ImageDraw.Draw(picture)
    for row in range(0, height, 4):
        draw.rectangle((0, row, width, row + 4), _mix(sky, horizon, min(1, 1.5 * row / height)))
    draw.circle((random.uniform(60, 580), random.uniform(50, 150)), random.uniform(28, 56), (255, 246, 200))
    for _ in range(3):
        x, y = random.uniform(-60, 560), random.uniform(20, 200)
        draw.rounded_rectangle((x, y, x + 170, y + 40), 20, "white")
        draw.circle((x + 75, y + 4), 34, "white")
    for depth, (top, bottom) in enumerate([(90, 330), (210, 400), (370, 450)], start=1):
        ridge = [(x + random.uniform(-40, 40), random.uniform(top, bottom)) for x in range(-64, width + 192, 128)]
        draw.polygon([(-100, height), *ridge, (width + 200, height)], _mix(horizon, land, 0.1 + 0.27 * depth))
    for _ in range(random.randint(1, 3)):
        x, y = random.uniform(20, 540), random.uniform(400, 430)
        draw.rectangle((x, y, x + 72, y + 44), (248, 246, 236))
        draw.polygon([(x - 10, y), (x + 36, y - 34), (x + 82, y)], (170, 58, 52))
        draw.rectangle((x + 28, y + 16, x + 44, y + 44), land)
    for _ in range(random.randint(2, 5)):
        x, tall = random.uniform(0, width), random.uniform(90, 260)
        tree = [(x - tall / 4, height), (x, height - tall), (x + tall / 4, height)]
        draw.polygon(tree, _mix(land, (0, 20, 10), 0.5))
    return picture


def _mix(first: Colour, second: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
