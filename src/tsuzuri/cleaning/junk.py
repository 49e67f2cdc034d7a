"""Which lines of a document are the site's furniture and not the author's words."""

import numpy as np

from tsuzuri.cleaning import rules
from tsuzuri.cleaning.features import Described, describe, in_context, with_wording
from tsuzuri.cleaning.lines import Line, lines_of
from tsuzuri.cleaning.model import JunkModel, trained_model
from tsuzuri.core.documents import Segment

_BARE_HEADING = 6
"""Added to the score of a last heading with nothing under it."""
_MOST_PASSES = 12


def junk_lines(segments: list[Segment], model: JunkModel | None = None) -> set[str]:
    """The lines of `plain_text(segments)` that go. Equal lines go together, whatever space is around them."""
    return junk_among(read_lines(segments), model)


def read_lines(segments: list[Segment]) -> tuple[list[Line], Described] | None:
    return (lines, describe(lines)) if (lines := lines_of(segments)) else None


def junk_among(read: tuple[list[Line], Described] | None, model: JunkModel | None = None) -> set[str]:
    if not read:
        return set()
    (lines, described), model = read, model or trained_model()
    worded = with_wording(described, model.wording)
    numbers: dict[str, int] = {}
    group = np.array([numbers.setdefault(line.text.strip(), len(numbers)) for line in lines])
    may_go = np.bincount(group, rules.must_stay(lines)) == 0
    stays = ~(may_go & (np.bincount(group, rules.must_go(lines)) > 0))[group]
    # What is left is judged again among its new neighbours, so that cleaning a cleaned text changes nothing.
    for _ in range(_MOST_PASSES):
        if not stays.any():
            break
        scores = model.scores(*in_context(described, worded, stays))
        scores[-1] += _BARE_HEADING * rules.ends_with_bare_heading([lines[at] for at in stays.nonzero()[0][-2:]])
        goes = may_go & (np.bincount(group[stays], scores, len(numbers)) > 0)
        stays &= ~goes[group]
        if not goes.any():
            break
    return {line.text for line, kept in zip(lines, stays.tolist(), strict=True) if not kept}
