"""Writes each formula once, as TeX, and keeps raised and lowered text apart from what it follows."""

import re
from itertools import islice

import stringzilla
from lxml import etree
from lxml.html import HtmlElement

from tsuzuri.extraction.layout import IMAGE_TAGS
from tsuzuri.extraction.preprocessing.elements import classes, each, replace_by_text, short_text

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
_ALIGNED_SPANS = etree.XPath("descendant::span/@style[contains(., 'vertical-align')]/..", regexp=False)
_OFF_THE_LINE = re.compile(r"vertical-align\s*+:\s*+(sup|sub)")


def mathml_to_tex(root: HtmlElement) -> None:
    """Replaces MathML by its LaTeX source where the page gives one, as Trafilatura does."""
    for math in each(root, "math"):
        _write(math, _source(math), math.get("display") == "block")


def formulas_to_tex(body: HtmlElement) -> None:
    for script in each(body, "script"):
        if (kind := script.get("type", "")).startswith("math/tex"):
            # MathJax 2 keeps the source after its drawings.
            for drawing in script.itersiblings(preceding=True):
                if (drawing.tail or "").strip() or not drawing.get("class", "").startswith(_DRAWINGS):
                    break
                replace_by_text(drawing)
            _write(script, script.text or "", "display" in kind)
    for math in each(body, "math"):
        wrapper = math
        for outer in islice(math.iterancestors(), _WRAPPER_REACH):
            if outer is not body and (outer.tag == "mjx-container" or _WRAPPERS.intersection(classes(outer))):
                wrapper = outer
        stands_alone = math.get("display") == "block" or "katex-display" in classes(wrapper)
        _write(wrapper, _source(math) or _from_mathml(math, _DEEPEST_MATHML), stands_alone)


def drawn_formula(image: HtmlElement, alt: str) -> str:
    """The TeX of an image that a formula was drawn as, else nothing."""
    is_drawing = _IMAGE_CLASSES.intersection(classes(image)) or _RENDERER.search(image.get("src", ""))
    return _delimited(alt, False) if is_drawing else ""


def _source(math: HtmlElement) -> str:
    source: str = math.findtext(".//annotation[@encoding='application/x-tex']") or math.get("alttext", "")
    return source


def _write(element: HtmlElement, tex: str, stands_alone: bool) -> None:
    if formula := _delimited(tex, stands_alone):
        replace_by_text(element, formula)


def _delimited(tex: str, stands_alone: bool) -> str:
    if not (tex := " ".join(tex.split())) or not tex.isprintable():
        return ""
    return f"\\[{tex}\\]" if stands_alone else f"\\({tex}\\)"


def _from_mathml(element: HtmlElement, depth: int) -> str:
    if not depth:
        return "".join(element.itertext())
    parts = [_from_mathml(child, depth - 1) for child in element if not child.tag.startswith("annotation")]
    if (form := _MATHML.get(element.tag)) and len(parts) == (3 if element.tag in ("msubsup", "munderover") else 2):
        return form.format(*parts)
    text = "".join(filter(str.isprintable, element.text or "")).strip()
    text += (" " if element.tag in ("mtable", "mtr") else "").join(parts)
    return f"\\sqrt{{{text}}}" if element.tag == "msqrt" else text


def write_raised_text(body: HtmlElement, source: bytes) -> None:
    """10<sup>6</sup> becomes 10⁶. What Unicode cannot raise is written as in 2^(k+1), and a note's mark stays."""
    for span in _ALIGNED_SPANS(body) if stringzilla.contains(source, b"vertical-align") else ():
        if place := _OFF_THE_LINE.search(span.get("style")):
            span.tag = place[1]
    for element in each(body, "sup", "sub"):
        text = short_text(element, _LONGEST_RAISED)
        if not text or next(element.iter(*IMAGE_TAGS), None) is not None:
            continue
        table, sign = (_RAISED, "^") if element.tag == "sup" else (_LOWERED, "_")
        if all(ord(character) in table for character in text):
            replace_by_text(element, text.translate(table))
        elif _EXPRESSION.fullmatch(text):
            replace_by_text(element, sign + (text if len(text) == 1 else f"({text})"))
