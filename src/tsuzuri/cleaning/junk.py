"""Which lines of a document are the site's furniture and not the author's words."""

import numpy as np

from tsuzuri.cleaning.features import describe, in_context, wording_scores
from tsuzuri.cleaning.lines import lines_of
from tsuzuri.cleaning.model import JunkModel, trained_model
from tsuzuri.core.documents import Segment

_ALWAYS_KEPT = frozenset({"code", "formula", "table_row", "caption"})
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
    may_go = np.bincount(group, [line.role in _ALWAYS_KEPT for line in lines]) == 0
    stays = np.ones(len(lines), bool)
    # What is left is judged again among its new neighbours, so that cleaning a cleaned text changes nothing.
    for _ in range(_MOST_PASSES):
        scores = model.scores(*in_context(described, wording, stays))
        goes = may_go & (np.bincount(group[stays], scores, len(numbers)) > 0)
        stays &= ~goes[group]
        if not goes.any() or not stays.any():
            break
    return {line.text for line, kept in zip(lines, stays.tolist(), strict=True) if not kept}
