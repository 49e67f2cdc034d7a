"""Parses HTML with libxml2, and corrects the places where its tree differs from a browser's."""

import re

import stringzilla
from lxml import etree
from lxml.html import HtmlElement

from tsuzuri.core.errors import ItemError

MAX_TAGS = 150_000
MAX_ATTRIBUTES = 300_000
MAX_ATTRIBUTES_IN_TAG = 2000
_UNCHECKED_BYTES = 200_000

END_OF_FALLBACK = "fallback-end"
"""The tag that stands for the comment with which React ends what it shows until a part has arrived."""

LONGEST_READ_CODE = 2000
# Long style sheets and scripts are half of a page, and nothing reads them. A start tag in a comment or a string is not
# followed by its own end tag before any other of the two, and so is left alone.
_LONG_CODE = re.compile(
    r"""(<(style|script)\b (?![^<>]{0,300}(?:ld\+json|math/)) [^<>]{0,300}+ (?<!/)>)
    (?=[^<]{200}) ((?: [^<]++ | <(?!/?(?i:style|script)) )++) (?=</\2)""",
    re.VERBOSE,
)
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
# libxml2 reads these into the tree, but lxml refuses to write a text that holds one back.
_CONTROL_REFERENCE = re.compile(
    rb"&#(?:0*+(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|[xX]0*+(?i:[1-8bcef]|1[\da-f]|fff[ef])(?![\dA-Fa-f]));?"
)
_NON_CHARACTERS = ("\ufffe".encode(), "\uffff".encode())
_ZERO_WIDTH_SPACE = "\u200b".encode()
# Browsers read on after these end tags, but libxml2 puts what follows outside the document.
_DOCUMENT_END = re.compile(rb"</(?i:body|html)\s*>")
_HEAD_TAGS = frozenset({"base", "link", "meta", "noscript", "script", "style", "template", "title"})


def readable_source(html: str) -> bytes:
    """In UTF-8, without long scripts and style sheets, control characters, or the end tags of the document."""
    data = _LONG_CODE.sub(_without_long_code, html).encode("utf-8", "replace")
    if stringzilla.find_first_of(data, _CONTROL_BYTES) >= 0:
        data = data.translate(None, _CONTROL_BYTES)
    data = _DOCUMENT_END.sub(b"", data)
    # These are replaced, as deleting one could join its neighbours into another.
    for character in _NON_CHARACTERS:
        if stringzilla.contains(data, character):
            data = data.replace(character, _ZERO_WIDTH_SPACE)
    return _CONTROL_REFERENCE.sub(_ZERO_WIDTH_SPACE, data) if stringzilla.contains(data, b"&#") else data


def parse_tree(data: bytes, for_trafilatura: bool = False) -> HtmlElement:
    """The <html> element, which always has a <body>. Only Trafilatura needs the methods of lxml's slower HTML class."""
    if len(data) > MAX_TAGS and stringzilla.count(data, b"<") > MAX_TAGS:
        raise ItemError("too_many_tags")
    if len(data) > _UNCHECKED_BYTES:
        etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_AttributeLimit()))
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False, huge_tree=True
    )
    if for_trafilatura:
        parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))
    elif stringzilla.contains(data, b"<!--$?-->"):
        data = data.replace(b"<!--/$-->", f"<{END_OF_FALLBACK}></{END_OF_FALLBACK}>".encode())
    root = etree.fromstring(data, parser)
    if parser.error_log.filter_types([etree.ErrorTypes.ERR_RESOURCE_LIMIT]):
        raise ItemError("too_deep")
    if root is None:
        root = parser.makeelement("html")
    _gather_body(root)
    for base in list(root.iter("rb")):
        _free_ruby_base(base)
    return root


def _without_long_code(code: re.Match[str]) -> str:
    is_read = code[2] == "style" and code.end(3) - code.start(3) <= LONGEST_READ_CODE
    return code[0] if is_read else code[1]


class _AttributeLimit:
    """Reads a large page without building its tree, which takes time quadratic in a tag's attributes."""

    def __init__(self) -> None:
        self.total = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.total += len(attributes)
        if len(attributes) > MAX_ATTRIBUTES_IN_TAG or self.total > MAX_ATTRIBUTES:
            raise ItemError("too_many_attributes")

    def close(self) -> None:
        """lxml requires this of a parser target."""


def _free_ruby_base(base: HtmlElement) -> None:
    """An <rb> closes the reading before it, but libxml2 nests it inside."""
    while base.getparent().tag in ("rp", "rt"):
        base.getparent().addnext(base)


def _gather_body(root: HtmlElement) -> None:
    """Where <body> is left out, libxml2 keeps the HTML5 elements that should open it in <head>."""
    body = root.find("body")
    if body is None:
        body = etree.SubElement(root, "body")
    for stray in reversed([child for child in root.iterfind("head/*") if child.tag not in _HEAD_TAGS]):
        body.insert(0, stray)
