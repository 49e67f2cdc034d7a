"""From the network's probabilities to the pictures. Where the markup leaves no doubt, a rule overrules it."""

from itertools import compress, filterfalse

from lxml.html import HtmlElement

from tsuzuri.extraction.captions import Captions
from tsuzuri.extraction.fast.false_pictures import is_design_graphic, is_false_picture
from tsuzuri.extraction.fast.network import Floats, Network
from tsuzuri.extraction.fast.outline import Flags, Outline
from tsuzuri.extraction.fast.picture_features import Candidates, Clue, picture_features
from tsuzuri.extraction.names import FURNITURE, Name

_THRESHOLD = 0.5
_THRESHOLD_IN_SHOWCASE = 0.3
_SUSPECT_NAMES = FURNITURE | int(Name.ICON | Name.LOGO | Name.BUTTON | Name.CONTACT | Name.HIDDEN | Name.MOBILE)
_SUSPECT_CLUES = int(Clue.LOGO | Clue.ICON | Clue.BUTTON | Clue.BANNER | Clue.BADGE | Clue.LETTERING) | int(
    Clue.ORNAMENT | Clue.PORTRAIT | Clue.MOBILE | Clue.SMALL | Clue.WIDE
)
_SHOWCASES = int(Name.HERO | Name.SLIDER | Name.PICTURE)
_PHOTOGRAPHIC = int(Clue.JPEG | Clue.LARGE)
_ADVERTISING = int(Clue.BANNER | Clue.BADGE | Clue.BUTTON)


def choose_pictures(outline: Outline, kept: Flags, captions: Captions, network: Network) -> set[HtmlElement]:
    """The images that go with the `kept` text. One whose caption is kept needs no more."""
    if not kept.any() or not (found := picture_features(outline, kept)):
        return set()
    pictures = set(compress(found.images, _is_kept(found, network.probabilities(found.features))))
    outside_a_body = compress(found.images, found.names & Name.BODY.value == 0)
    pictures -= set(filter(is_design_graphic, pictures.intersection(outside_a_body)))
    unbarred = set(compress(found.images, found.names & Name.BOILERPLATE.value == 0))
    pictures.update(*map(unbarred.intersection, captions.values()))
    return set(filterfalse(is_false_picture, pictures))


def _is_kept(found: Candidates, probabilities: Floats) -> Flags:
    leads_away = found.is_linked & (found.clues & Clue.LINKS_TO_IMAGE.value == 0)
    is_plain = (found.clues & _SUSPECT_CLUES == 0) & (found.strange_names & _SUSPECT_NAMES == 0)
    is_plain &= ~leads_away | found.is_in_text
    is_sure = is_plain & (found.is_amid | ((found.names & _SHOWCASES > 0) & (probabilities > _THRESHOLD_IN_SHOWCASE)))
    is_advert = leads_away & ((found.names & Name.ADVERT.value > 0) | (found.clues & _ADVERTISING > 0))
    is_furniture = (found.names & Name.BOILERPLATE.value > 0) | (found.is_stray & (found.strange_names & FURNITURE > 0))
    is_icon = (found.strange_names & Name.ICON.value > 0) & (found.clues & _PHOTOGRAPHIC == 0)
    is_kept: Flags = (is_sure | (probabilities > _THRESHOLD)) & ~(is_advert | is_furniture | is_icon)
    return is_kept
