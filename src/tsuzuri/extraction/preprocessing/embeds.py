"""Makes a plain quotation of a post that is embedded from a social network."""

import re

from lxml import etree
from lxml.html import HtmlElement

from tsuzuri.extraction.layout import BREAK, lay_out, unmarked
from tsuzuri.extraction.preprocessing.elements import each
from tsuzuri.text.debris import without_embed_debris

_EMBED = re.compile(
    "twitter-(?:tweet|video)|instagram-media|text-post-media|fb-xfbml|(?:bluesky|mastodon|tiktok|reddit)-embed"
)
_POST_URL = re.compile(r"(?:https?:)?//(?:twitter|x)\.com/\w+/status(?:es)?/")
_DEEPEST = 1024


def simplify_embeds(body: HtmlElement) -> None:
    """The networks would take its links and the name of its service for buttons to share the page."""
    for quotation in each(body, "blockquote"):
        if _EMBED.search(quotation.get("class", "")) or _ends_with_link_to_post(quotation):
            frame, tail = etree.Element("div"), quotation.tail
            etree.SubElement(frame, "div").text = quotation.text
            frame.extend(list(quotation))
            marked = BREAK.join(block.marked for block in lay_out(frame, _DEEPEST, with_edges=False).blocks)
            text = "\n".join(" ".join(line.split()) for line in unmarked(marked).split(BREAK))
            quotation.clear()
            quotation.text, quotation.tail = without_embed_debris(text).replace("\n", BREAK), tail


def _ends_with_link_to_post(quotation: HtmlElement) -> bool:
    """An editor or a feed may have stripped the embed's class."""
    last = quotation
    while len(last) and last.tag != "a":
        last = last[-1]
    return _POST_URL.match(last.get("href", "")) is not None
