"""Changes a parsed page into what its reader sees, before the fast engine chooses from it."""

from lxml.html import HtmlElement

from tsuzuri.extraction.mending.code import mend_code
from tsuzuri.extraction.mending.formulas import mend_formulas, mend_raised_text
from tsuzuri.extraction.mending.pictures import drop_stand_ins, spell_glyphs
from tsuzuri.extraction.mending.scripts import finish_loading
from tsuzuri.extraction.mending.unread import drop_heading_controls, drop_unread_text


def mend(root: HtmlElement, source: bytes) -> None:
    """A word is found faster in the `source` than an attribute in the tree."""
    body = root.find("body")
    finish_loading(body, source)
    mend_formulas(body)
    mend_code(body)
    drop_unread_text(root)
    drop_heading_controls(body)
    spell_glyphs(body)
    drop_stand_ins(body)
    mend_raised_text(body, source)
