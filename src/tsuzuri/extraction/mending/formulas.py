"""Writes each formula once, as TeX, and keeps raised and lowered text apart from what it follows."""

import re

import stringzilla
from lxml import etree
from lxml.html import HtmlElement

from tsuzuri.extraction.layout import IMAGE_TAGS
from tsuzuri.extraction.mending.elements import classes, replace_by_text, short_text

# These hold a formula's source or MathML beside a drawing of it.
_WRAPPERS = frozenset(
    {"katex", "katex-display", "mwe-math-element", "MathJax", "MathJax_CHTML", "MathJax_SVG", "mjx-chtml"}
)
_WRAPPER_REACH = 4
_DRAWINGS = ("MathJax", "mjx-chtml")
_IMAGE_CLASSES = frozenset({"latex", "tex", "mwe-math-fallback-image-inline"})
_RENDERER = re.compile(r"cht=tx|/(?:latex\.php|mimetex|mathtex)|\.latex\?")
_MATHML = {
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munder": "{}_{{{}}}",
    "mover": "{}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mfrac": "\\frac{{{}}}{{{}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}
_DEEPEST_MATHML = 40

_PLAIN = "0123456789+-−＋－=()０１２３４５６７８９"
_RAISED = str.maketrans(_PLAIN + "n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁺⁻⁼⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ")
_LOWERED = str.maketrans(_PLAIN, "₀₁₂₃₄₅₆₇₈₉₊₋₋₊₋₌₍₎₀₁₂₃₄₅₆₇₈₉")
_EXPRESSION = re.compile(r"(?!(?:st|nd|rd|th|er|e|TM|SM|R)$)[-−+]?[0-9A-Za-zα-ω][-−+*/.,0-9A-Za-zα-ω ()]*")
_LONGEST_RAISED = 16
# As text pasted from a word processor has it.
_ALIGNED_SPANS = etree.XPath("descendant::span[contains(@style, 'vertical-align')]", regexp=False)
_OFF_THE_LINE = re.compile(r"vertical-align\s*+:\s*+(sup|sub)")


def spell_mathml(root: HtmlElement) -> None:
    """Replaces MathML by its LaTeX source where the page gives one, as Trafilatura does."""
    for math in list(root.iter("math")):
        _write(math, _source(math), math.get("display") == "block")


def mend_formulas(body: HtmlElement) -> None:
    for script in list(body.iter("script")):
        if (kind := script.get("type", "")).startswith("math/tex"):
            # MathJax 2 keeps the source after its drawings.
            for drawing in script.itersiblings(preceding=True):
                if (drawing.tail or "").strip() or not drawing.get("class", "").startswith(_DRAWINGS):
                    break
                replace_by_text(drawing)
            _write(script, script.text or "", "display" in kind)
    for element in list(body.iter("math", *IMAGE_TAGS)):
        if element.tag == "math":
            wrapper = outer = element
            for _ in range(_WRAPPER_REACH):
                if (outer := outer.getparent()) is None:
                    break
                if outer.tag == "mjx-container" or _WRAPPERS.intersection(classes(outer)):
                    wrapper = outer
            stands_alone = element.get("display") == "block" or "katex-display" in classes(wrapper)
            _write(wrapper, _source(element) or _from_mathml(element, _DEEPEST_MATHML), stands_alone)
        elif (source := element.get("alt")) and (
            _IMAGE_CLASSES.intersection(classes(element)) or _RENDERER.search(element.get("src", ""))
        ):
            _write(element, source, False)


def _source(math: HtmlElement) -> str:
    source: str = math.findtext(".//annotation[@encoding='application/x-tex']") or math.get("alttext", "")
    return source


def _write(element: HtmlElement, tex: str, stands_alone: bool) -> None:
    if (tex := " ".join(tex.split())) and tex.isprintable():
        replace_by_text(element, f"\\[{tex}\\]" if stands_alone else f"\\({tex}\\)")


def _from_mathml(element: HtmlElement, depth: int) -> str:
    if not depth:
        return "".join(element.itertext())
    parts = [_from_mathml(child, depth - 1) for child in element if not child.tag.startswith("annotation")]
    if (form := _MATHML.get(element.tag)) and len(parts) == (3 if element.tag in ("msubsup", "munderover") else 2):
        return form.format(*parts)
    text = "".join(filter(str.isprintable, element.text or "")).strip()
    text += (" " if element.tag in ("mtable", "mtr") else "").join(parts)
    return f"\\sqrt{{{text}}}" if element.tag == "msqrt" else text


def mend_raised_text(body: HtmlElement, source: bytes) -> None:
    """10<sup>6</sup> becomes 10⁶. What Unicode cannot raise is written as in 2^(k+1), and a note's mark stays."""
    for span in _ALIGNED_SPANS(body) if stringzilla.contains(source, b"vertical-align") else ():
        if place := _OFF_THE_LINE.search(span.get("style")):
            span.tag = place[1]
    for element in list(body.iter("sup", "sub")):
        text = short_text(element, _LONGEST_RAISED)
        if not text or next(element.iter(*IMAGE_TAGS), None) is not None:
            continue
        table, sign = (_RAISED, "^") if element.tag == "sup" else (_LOWERED, "_")
        if all(ord(character) in table for character in text):
            replace_by_text(element, text.translate(table))
        elif _EXPRESSION.fullmatch(text):
            replace_by_text(element, sign + (text if len(text) == 1 else f"({text})"))
