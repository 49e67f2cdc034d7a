"""Makes a plain quotation of a post that is embedded from a social network."""

import re
from copy import deepcopy

from lxml import etree
from lxml.html import HtmlElement

from tsuzuri.extraction.layout import BREAK, lay_out, unmarked
from tsuzuri.extraction.preprocessing.elements import each, short_text
from tsuzuri.text.debris import is_signed_by_handle, without_embed_debris

_EMBED = re.compile(
    "twitter-(?:tweet|video)|instagram-media|text-post-media|fb-xfbml|(?:bluesky|mastodon|tiktok|reddit)-embed"
)
_POST_URL = re.compile(r"(?:https?:)?//(?:twitter|x)\.com/\w+/status(?:es)?/")
_EMBED_WRAPPER = re.compile("embed|tweet")
_DEEPEST, _LONGEST_POST = 1024, 600


def simplify_embeds(body: HtmlElement) -> None:
    """The networks would take its links and the name of its service for buttons to share the page."""
    for quotation in each(body, "blockquote"):
        is_known = _EMBED.search(quotation.get("class", "")) or _ends_with_link_to_post(quotation)
        if not (is_known or "@" in (short_text(quotation, _LONGEST_POST) or "")):
            continue
        text = _text_of(quotation)
        if is_known or is_signed_by_handle(text):
            quotation.clear(keep_tail=True)
            quotation.text = without_embed_debris(text).replace("\n", BREAK)
            _unname_wrapper(quotation.getparent())


def _text_of(quotation: HtmlElement) -> str:
    frame = etree.Element("div")
    frame.append(deepcopy(quotation))
    frame[0].tail = None
    marked = BREAK.join(block.marked for block in lay_out(frame, _DEEPEST, with_edges=False).blocks)
    return "\n".join(filter(None, (" ".join(line.split()) for line in unmarked(marked).split(BREAK))))


def _unname_wrapper(wrapper: HtmlElement) -> None:
    """One such as `<aside class="social-embed">` is no furniture."""
    if wrapper.tag in ("aside", "div") and len(wrapper) <= 2 and _EMBED_WRAPPER.search(wrapper.get("class", "")):
        wrapper.tag = "div"
        del wrapper.attrib["class"]


def _ends_with_link_to_post(quotation: HtmlElement) -> bool:
    """An editor or a feed may have stripped the embed's class."""
    last = quotation
    while len(last) and last.tag != "a":
        last = last[-1]
    return _POST_URL.match(last.get("href", "")) is not None
