"""Recognising a title card: a few lines of large lettering on a plain ground, as blogs put above a post."""

from itertools import groupby
from typing import TYPE_CHECKING

from tsuzuri.signals.family import ratio
from tsuzuri.signals.pictures import PixelFamily

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from PIL import Image

WIDTH = 320
"""The picture is reduced to this, and lengths below are in its pixels."""
NARROWEST, WIDEST = 1.25, 2.25
GLANCE = 64, 48
EDGE_STEP = 32
"""Levels out of 255, between neighbours."""
LEAST_FLAT_SHARE = 0.6
"""Of neighbours that are equal, across or down. A photograph of a wall has fewer than a drawn gradient."""
FEWEST_EDGES_IN_A_ROW = 7
"""A frame alone has fewer."""
LINE_HEIGHTS = range(8, 70)
"""Lower lines are the small print of a screenshot or a chart."""
MOST_LINES = 4
FEWEST_LETTERS = 3
MOST_EDGES_IN_A_LETTER = 7.5
"""More are lines of small print that have run together."""


def title_card_score(picture: "Image.Image") -> float:
    """The share of its edges that lie in lines of large lettering, or 0 without a card's shape and ground."""
    import numpy as np
    from PIL import Image

    if not NARROWEST <= picture.width / picture.height <= WIDEST:
        return 0.0
    glance = np.asarray(picture.resize(GLANCE, Image.Resampling.NEAREST).convert("L"), np.int16)
    if max((np.diff(side) == 0).mean() for side in (glance, glance.T)) < LEAST_FLAT_SHARE:
        return 0.0
    size = WIDTH, WIDTH * picture.height // picture.width
    grey = np.asarray(picture.convert("L").resize(size, Image.Resampling.BOX), np.int16)
    upright, level = _edges(grey)[:-1], _edges(grey.T).T[:, :-1]
    in_row = upright.sum(axis=1)
    is_busy = in_row >= FEWEST_EDGES_IN_A_ROW
    is_busy[1:-1] |= is_busy[:-2] & is_busy[2:]  # A level stroke across a whole line does not part it.
    bands = [list(rows) for busy, rows in groupby(range(len(is_busy)), is_busy.__getitem__) if busy]
    lines = [rows for rows in bands if _is_lettering(upright[rows], level[rows])]
    if len(lines) > MOST_LINES:
        return 0.0
    return round(ratio(float(sum(in_row[rows].sum() for rows in lines)), float(in_row[is_busy].sum())), 3)


def _edges(grey: "NDArray[np.int16]") -> "NDArray[np.bool_]":
    """Where each row begins to rise or fall steeply."""
    import numpy as np

    steps = np.diff(grey)
    slopes = np.sign(steps) * (np.abs(steps) > EDGE_STEP)
    return (slopes != 0) & (np.diff(slopes, prepend=0) != 0)


def _is_lettering(upright: "NDArray[np.bool_]", level: "NDArray[np.bool_]") -> bool:
    """Letters stand side by side, and have several strokes each in both directions. Bars and boxes do not."""
    height, (_, columns) = len(upright), upright.nonzero()
    letters = (columns.max() - columns.min()) / height
    if height not in LINE_HEIGHTS or letters < FEWEST_LETTERS:
        return False
    # So many edges are met on a way across one letter, and on a way down it.
    across, down = upright.sum() / (height * letters), level.sum() / (height * letters)
    return bool(1 <= across <= MOST_EDGES_IN_A_LETTER and 1 <= down <= MOST_EDGES_IN_A_LETTER)


FAMILY = PixelFamily(
    signals={"title_card": "How much the picture is a few lines of large lettering on a plain ground, from 0 to 1"},
    measure=lambda picture: {"title_card": title_card_score(picture)},
)
