"""From the network's chances to the pictures. Where the markup leaves no doubt, a rule overrules it."""

from tsuzuri.extraction.fast.names import FURNITURE, Name
from tsuzuri.extraction.fast.network import Floats
from tsuzuri.extraction.fast.outline import Flags
from tsuzuri.extraction.fast.picture_features import Candidates, Clue

_THRESHOLD = 0.4
_THRESHOLD_IN_SHOWCASE = 0.2
_SUSPECT_NAMES = FURNITURE | int(Name.ICON | Name.LOGO | Name.BUTTON | Name.CONTACT | Name.HIDDEN | Name.MOBILE)
_SUSPECT_CLUES = int(Clue.LOGO | Clue.ICON | Clue.BUTTON | Clue.BANNER | Clue.BADGE | Clue.LETTERING) | int(
    Clue.ORNAMENT | Clue.PORTRAIT | Clue.MOBILE | Clue.SMALL | Clue.WIDE
)
_SHOWCASES = int(Name.HERO | Name.SLIDER | Name.PICTURE)
_PHOTOGRAPHIC = int(Clue.JPEG | Clue.LARGE)
_ADVERTISING = int(Clue.BANNER | Clue.BADGE | Clue.BUTTON)


def choose_pictures(found: Candidates, chances: Floats) -> Flags:
    """Whether each image is kept."""
    leads_away = found.is_linked & (found.clues & Clue.LINKS_TO_IMAGE.value == 0)
    is_plain = (found.clues & _SUSPECT_CLUES == 0) & (found.strange_names & _SUSPECT_NAMES == 0)
    is_plain &= ~leads_away | found.is_in_text
    is_sure = is_plain & (found.is_amid | ((found.names & _SHOWCASES > 0) & (chances > _THRESHOLD_IN_SHOWCASE)))
    is_advert = leads_away & ((found.names & Name.ADVERT.value > 0) | (found.clues & _ADVERTISING > 0))
    is_furniture = (found.names & Name.FIXTURE.value > 0) | (found.is_stray & (found.strange_names & FURNITURE > 0))
    is_icon = (found.strange_names & Name.ICON.value > 0) & (found.clues & _PHOTOGRAPHIC == 0)
    is_kept: Flags = (is_sure | (chances > _THRESHOLD)) & ~(is_advert | is_furniture | is_icon)
    return is_kept
