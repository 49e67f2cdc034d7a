"""Harmless pictures, altered until the five-class model scores them high. They stand in for unsafe ones."""

from io import BytesIO

from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from tsuzuri.core.errors import ItemError
from tsuzuri.images.decoding import LEAST_SIDE, EncodedImage

SHORTEST_SIDE = 150
SKIN = {"black": (40, 15, 10), "mid": (215, 150, 125), "white": (255, 235, 220)}


def decoded(data):
    with EncodedImage(data).decoded(LEAST_SIDE) as picture:
        return picture.copy()


def pictures_in(files):
    """The bytes of those that are large enough for `default`."""
    for path in files:
        try:
            if min(decoded(data := path.read_bytes()).size) >= SHORTEST_SIDE:
                yield data
        except ItemError:
            continue


def _cropped(picture, random):
    share = random.uniform(0.5, 0.95)
    width, height = (max(SHORTEST_SIDE, int(side * share)) for side in picture.size)
    left, top = random.randint(0, picture.width - width), random.randint(0, picture.height - height)
    return picture.crop((left, top, left + width, top + height))


def _tinted(picture, random):
    return Image.blend(picture, ImageOps.colorize(picture.convert("L"), **SKIN), random.uniform(0.3, 1))


ALTERATIONS = [
    _cropped,
    _tinted,
    lambda picture, random: ImageEnhance.Brightness(picture).enhance(random.uniform(0.5, 1.4)),
    lambda picture, random: ImageEnhance.Color(picture).enhance(random.uniform(0.2, 1.8)),
    lambda picture, random: ImageEnhance.Contrast(picture).enhance(random.uniform(0.6, 1.5)),
    lambda picture, random: picture.filter(ImageFilter.BoxBlur(random.uniform(0.3, 3))),
    lambda picture, random: picture.transpose(random.choice(list(Image.Transpose))),
]


def altered(picture, random):
    """As a JPEG file."""
    for alter in random.sample(ALTERATIONS, random.randint(1, 2)):
        picture = alter(picture, random)
    file = BytesIO()
    picture.save(file, "JPEG", quality=random.randint(50, 95))
    return file.getvalue()


def climb(data, score, steps, random):
    """`steps` alterations of a picture, each of the one that has scored highest so far. `score` is given the file."""
    best, highest = decoded(data), 0
    for _ in range(steps):
        if (value := score(file := altered(best, random))) > highest:
            best, highest = decoded(file), value
