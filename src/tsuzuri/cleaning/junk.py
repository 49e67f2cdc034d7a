"""Which lines of a document are the site's furniture and not the author's words."""

import re

import numpy as np

from tsuzuri.cleaning.features import describe, in_context, wording_scores
from tsuzuri.cleaning.lines import Line, lines_of
from tsuzuri.cleaning.model import JunkModel, trained_model
from tsuzuri.core.documents import Segment

_ALWAYS_KEPT = frozenset({"code", "formula", "table_row", "caption"})
_LONGEST_JUNK = 140
_HIRAGANA = re.compile("[ぁ-ゖ]")
_JUNK_WORDING = 1.2
_MOST_PASSES = 12


def junk_lines(segments: list[Segment], model: JunkModel | None = None) -> set[str]:
    """The lines of `plain_text(segments)` that go. Equal lines go together, whatever space is around them."""
    lines = lines_of(segments)
    if not lines:
        return set()
    model = model or trained_model()
    described = describe(lines)
    wording = wording_scores(described, model.wording)
    numbers: dict[str, int] = {}
    group = np.array([numbers.setdefault(line.text.strip(), len(numbers)) for line in lines])
    may_go = np.bincount(group, list(map(_must_stay, lines))) == 0
    is_heading = np.array([line.role == "heading" for line in lines]) & (wording[:, 0] < _JUNK_WORDING)
    stays = np.ones(len(lines), bool)
    # What is left is judged again among its new neighbours, so that cleaning a cleaned text changes nothing.
    for _ in range(_MOST_PASSES):
        scores = model.scores(*in_context(described, wording, stays))
        # A heading stays with the line under it, unless its own words give it away.
        scores[:-1] = np.where(is_heading[stays][:-1], np.minimum(scores[:-1], scores[1:]), scores[:-1])
        goes = may_go & (np.bincount(group[stays], scores, len(numbers)) > 0)
        stays &= ~goes[group]
        if not goes.any() or not stays.any():
            break
    return {line.text for line, kept in zip(lines, stays.tolist(), strict=True) if not kept}


def _must_stay(line: Line) -> bool:
    """The model reads only the ends of a long line, and furniture there does not make the prose between them junk."""
    is_long_prose = len(line.words) > _LONGEST_JUNK and _HIRAGANA.search(line.words) is not None
    return is_long_prose or line.role in _ALWAYS_KEPT or line.is_headline
