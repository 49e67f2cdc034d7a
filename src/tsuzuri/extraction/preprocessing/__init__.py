"""Changes a parsed page into what its reader sees, before the fast engine chooses from it."""

from lxml.html import HtmlElement

from tsuzuri.extraction.preprocessing.code import remove_line_numbers
from tsuzuri.extraction.preprocessing.embeds import simplify_embeds
from tsuzuri.extraction.preprocessing.formulas import formulas_to_tex, write_raised_text
from tsuzuri.extraction.preprocessing.hidden_text import drop_heading_controls, drop_hidden_text
from tsuzuri.extraction.preprocessing.menus import collapse_menus
from tsuzuri.extraction.preprocessing.pictures import settle_images
from tsuzuri.extraction.preprocessing.scripts import finish_loading


def preprocess(root: HtmlElement, source: bytes) -> None:
    """A word is found faster in the `source` than an attribute in the tree."""
    body = root.find("body")
    collapse_menus(body)
    finish_loading(body, source)
    simplify_embeds(body)
    formulas_to_tex(body)
    remove_line_numbers(body)
    drop_hidden_text(root)
    drop_heading_controls(body)
    settle_images(body)
    write_raised_text(body, source)
