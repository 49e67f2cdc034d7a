"""Telling a banner from a screenshot, a chart or a diagram of the same long shape.

A banner has large lettering, or a photograph or a colour behind it. The others have small marks on a plain ground.
"""

from typing import TYPE_CHECKING

from tsuzuri.signals.pictures import PixelFamily

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL import Image

LONGEST_ORDINARY = 2.0
LONGEST_PHONE = 2.25
"""Phones' screens and cameras reach 20:9."""
SHORT_SIDE = 128
MAX_LONG_SIDE = 1024
FLAT_STEP = 2
GREYISH = 32
"""Levels out of 255: between neighbours, and between a pixel's channels."""
FLATTEST_PHOTOGRAPH = 0.45
REDUCTION = 4


def banner_score(picture: "Image.Image") -> float:
    """From 0 to 1, where 0.5 divides the two kinds. A picture of ordinary proportions has 0."""
    import numpy as np
    from PIL import Image

    length = max(picture.size) / min(picture.size)
    if length <= LONGEST_ORDINARY or (length <= LONGEST_PHONE and picture.height > picture.width):
        return 0.0
    size = min(MAX_LONG_SIDE, round(SHORT_SIDE * length)), SHORT_SIDE
    wide = picture.width > picture.height
    small = picture.resize(size if wide else size[::-1], Image.Resampling.BOX)
    grey = small.convert("L")
    steps = _steps(grey, 1)
    flat = np.maximum(steps[:-1], _steps(grey, 0)[:, :-1]) <= FLAT_STEP
    if length <= LONGEST_PHONE and flat.mean() < FLATTEST_PHOTOGRAPH:
        return 0.0
    red, green, blue = (np.asarray(channel)[:-1, :-1] for channel in small.split())
    chroma = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    plain_ground = (flat & (chroma <= GREYISH)).mean()
    # Small text blurs to grey when it is reduced, while the edges of large letters move closer together.
    coarseness = _steps(grey.reduce(REDUCTION), 1).mean() / (steps.mean() + 0.01)
    return round(float(np.clip(0.5 + (coarseness - 0.9 * (1 + plain_ground)) / 2, 0, 1)), 3)


def _steps(grey: "Image.Image", axis: int) -> "NDArray[np.int16]":
    import numpy as np

    return np.abs(np.diff(np.asarray(grey, np.int16), axis=axis))


FAMILY = PixelFamily(
    signals={"banner": "How much a long picture looks like a banner rather than a screenshot or diagram, from 0 to 1"},
    measure=lambda picture: {"banner": banner_score(picture)},
)
