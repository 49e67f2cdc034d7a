"""From the network's probabilities to the pictures. Where the markup leaves no doubt, a rule overrules it."""

from itertools import compress, filterfalse

import numpy as np
from lxml.html import HtmlElement

from tsuzuri.extraction.captions import Captions
from tsuzuri.extraction.fast.false_pictures import is_false_picture
from tsuzuri.extraction.fast.network import Network
from tsuzuri.extraction.fast.outline import Flags, Outline
from tsuzuri.extraction.fast.picture_clues import CONTROL, DESIGN, Clue
from tsuzuri.extraction.fast.picture_features import Candidates, picture_features
from tsuzuri.extraction.names import FURNITURE, Name

_THRESHOLD, _THRESHOLD_IN_DOUBT = 0.5, 0.65
_DOUBTFUL = DESIGN | int(Clue.DRAWN | Clue.LEADS_AWAY)
"""Most false pictures are named as such, are drawn, or link to another page."""
_DRAWN = int(Clue.DRAWN)
_ADVERTISING = int(Clue.BANNER | Clue.APPEAL | Clue.BUTTON)
_PICTORIAL = int(Clue.LARGE | Clue.PHOTO)
_NAMED_AS_DESIGN = DESIGN | int(Clue.DESIGN_CLASS | Clue.IN_HEADING)
_ODD_SHAPE = int(Clue.WIDE | Clue.SMALL)


def choose_pictures(outline: Outline, kept: Flags, captions: Captions, network: Network) -> set[HtmlElement]:
    """The images that go with the `kept` text. One whose caption is kept needs no more."""
    if not kept.any() or not (found := picture_features(outline, kept)):
        return set()
    threshold = np.where(found.clues & _DOUBTFUL, _THRESHOLD_IN_DOUBT, _THRESHOLD)
    is_likely = (found.is_sure | (network.probabilities(found.features) > threshold)) & ~_is_furniture(found)
    pictures = set(compress(found.images, is_likely.tolist()))
    for index in (is_likely & (found.clues & _NAMED_AS_DESIGN > 0)).nonzero()[0].tolist():
        if _is_design(int(found.clues[index]), bool(found.is_authors[index])):
            pictures.remove(found.images[index])
    if captions:
        unbarred = set(compress(found.images, found.names & Name.BOILERPLATE.value == 0))
        pictures.update(*map(unbarred.intersection, captions.values()))
    return set(filterfalse(is_false_picture, pictures))


def _is_furniture(found: Candidates) -> Flags:
    names, clues, strange = found.names, found.clues, found.strange_names
    is_advert = (clues & Clue.LEADS_AWAY.value > 0) & (names & Name.ADVERT.value | clues & _ADVERTISING > 0)
    is_apart = (names & Name.BOILERPLATE.value > 0) | (found.is_stray & (strange & FURNITURE > 0))
    is_icon = (strange & Name.ICON.value > 0) & (clues & (_DRAWN | _PICTORIAL) == _DRAWN)
    is_furniture: Flags = is_advert | is_apart | is_icon
    return is_furniture


def _is_design(clues: int, is_authors: bool) -> bool:
    """A button, a logo, a drawn heading or an ornament, by two signs. What an author has put in needs three."""
    signs = (
        clues & DESIGN,
        clues & CONTROL and not is_authors,
        clues & Clue.DESIGN_CLASS.value,
        clues & Clue.IN_HEADING.value,
        clues & Clue.LEADS_AWAY.value,
        clues & _ODD_SHAPE,
        not clues & Clue.JPEG.value,
    )
    is_called_a_picture = clues & Clue.PHOTO.value or (clues & Clue.LEAD.value and not clues & DESIGN)
    return sum(map(bool, signs)) >= 2 + is_authors + bool(is_called_a_picture)
