"""Does what the scripts of common frameworks do as a page loads."""

import re

import stringzilla
from lxml import etree
from lxml.html import HtmlElement

from tsuzuri.extraction.layout import UNREAD_TAGS, letters
from tsuzuri.extraction.preprocessing.elements import each, replace_by_text, short_text
from tsuzuri.extraction.tree import END_OF_FALLBACK

_STREAMED_ID = re.compile(r"(.*)S(:[0-9a-f]+)")
_LONGEST_FALLBACK = 40
_DIALOG_ELEMENTS = ("amp-lightbox", "amp-consent", "amp-user-notification", "modal-dialog", "md-dialog", "sl-dialog")
# Slides and tabs are inert too, and other sites mark with data-reveal what fades in. Only a dialog can be closed.
_SHUT_BOXES = etree.XPath(
    """.//*[@data-reveal][.//*[@data-close or contains(@class, 'close-reveal')]]
    | .//*[@inert][not(.//h1 | .//main)]
        [.//button[contains(@class, 'close') or @aria-label = '閉じる' or . = '閉じる' or . = '×']]"""
)
_ASKS_FOR_SCRIPTS = re.compile(
    "java ?script|スクリプト|ブラウザ|browser|iframe|インラインフレーム|ad ?block", re.IGNORECASE
)
_TURN_ON = re.compile("javascript.{0,12}(?:有効|無効|オン|enabled|disabled)|enable javascript", re.IGNORECASE)
_LONGEST_REQUEST = 120
_SMALLEST_BODY = 30
_LONGEST_NOTICE = 300
_PROBE = 24
_MAX_BODIES = 200
_HIDDEN_ADDRESSES = etree.XPath(
    ".//*[@data-cfemail or (contains(@href, '/email-protection') and starts-with(text(), '[email'))]"
)


def finish_loading(body: HtmlElement, source: bytes) -> None:
    slots = {}
    for template in each(body, "template"):
        if template.get("shadowrootmode"):
            template.tag = "div"
        elif ":" in template.get("id", ""):
            slots[template.get("id")] = template
    if slots:
        _place_streamed_parts(body, slots)
    for dialog in each(body, *_DIALOG_ELEMENTS):
        dialog.tag = "dialog"
    if stringzilla.contains(source, b" inert") or stringzilla.contains(source, b"data-reveal"):
        for box in _SHUT_BOXES(body):
            box.set("hidden", "")
    _show_noscript_text(body)
    if stringzilla.contains(source, b"[email"):
        for element in _HIDDEN_ADDRESSES(body):
            code = element.get("data-cfemail") or element.get("href", "").rpartition("#")[2]
            replace_by_text(element, _decoded_address(code))


def _place_streamed_parts(body: HtmlElement, slots: dict[str, HtmlElement]) -> None:
    """React sends a late part as a hidden `S:n`, which replaces the fallback after `B:n`, or fills `P:n`."""
    for part in body.xpath(".//*[contains(@id, 'S:')]"):
        if not (name := _STREAMED_ID.fullmatch(part.get("id", ""))):
            continue
        boundary = slots.pop(f"{name[1]}B{name[2]}", None)
        slot = slots.pop(f"{name[1]}P{name[2]}", None) if boundary is None else boundary
        if slot is None or slot is part or slot.getparent() is None or part in slot.iterancestors():
            continue
        if boundary is not None:
            _drop_fallback(boundary, part)
        slot.tag, slot.text = "span", part.text
        slot.attrib.clear()
        part.text = None
        if part.tag == "div":
            slot.extend(list(part))
        else:  # Rows and cells must stay children of their table.
            for child in reversed(list(part)):
                slot.addnext(child)


def _drop_fallback(boundary: HtmlElement, part: HtmlElement) -> None:
    fallback = []
    for sibling in boundary.itersiblings():
        if sibling.tag == END_OF_FALLBACK:
            break
        if sibling.tag == "template" or sibling is part:
            return
        fallback.append(sibling)
    else:
        # A page that has lost its comments does not say where the fallback ends.
        fallback = [first for first in fallback[:1] if short_text(first, _LONGEST_FALLBACK) is not None]
    boundary.tail = None
    for element in fallback:
        element.clear()


def _show_noscript_text(body: HtmlElement) -> None:
    """Text in <noscript> is the page's own, unless it asks for scripts or the page shows it anyway."""
    candidates = []
    for noscript in body.iter("noscript"):
        if (noscript.text or len(noscript) > 1 or (len(noscript) and noscript[0].tag != "img")) and (
            next(noscript.iterancestors("noscript"), None) is None
        ):
            pieces = [letters(text) for text in _shown_text(noscript)]
            text = "".join(pieces)
            if len(text) >= (_LONGEST_NOTICE if _ASKS_FOR_SCRIPTS.search(text) else _SMALLEST_BODY):
                candidates.append((noscript, max(pieces, key=len)[:_PROBE]))
    if candidates:
        shown = letters("".join(_shown_text(body)))
        for noscript, probe in candidates[:_MAX_BODIES]:
            if probe not in shown:
                noscript.tag = "div"
                for part in noscript:
                    if _TURN_ON.search(short_text(part, _LONGEST_REQUEST) or ""):
                        replace_by_text(part)


def _shown_text(outer: HtmlElement) -> list[str]:
    """Its runs of text, in no particular order."""
    pieces = []
    walk = etree.iterwalk(outer, events=("start",))
    for _, element in walk:
        if element is not outer:
            pieces.append(element.tail or "")
        if element.tag in UNREAD_TAGS and element is not outer:
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    return pieces


def _decoded_address(code: str) -> str:
    """Cloudflare writes an address in hexadecimal, each byte combined with the first by exclusive or."""
    try:
        key, *rest = bytes.fromhex(code)
    except ValueError:
        return ""
    return letters(bytes(byte ^ key for byte in rest).decode(errors="ignore"))
