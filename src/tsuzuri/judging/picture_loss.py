"""What is left of a document's pictures once each has its verdict."""

from itertools import groupby
from typing import TypedDict

from tsuzuri.core.documents import Segment, Signals, image_urls, plain_text
from tsuzuri.judging.image_judging import ImageVerdict
from tsuzuri.signals import catalogue, pictures
from tsuzuri.signals.family import ratio

NO_LOSS = {
    *("url_blocked_words", "url_blocked_substrings", "blankness", "banner"),
    *catalogue.URL_COUNTS,
    *pictures.HEADER.signals.keys() - {"long_side"},
    *pictures.REPEATS.signals,
    *pictures.SIMILARITY.signals,
}
"""An image that one of these signals rejects is an icon, a banner, a repeat or unrelated: the text can do without."""
FEWEST_LOST_STEPS = 3


class Layout(TypedDict):
    """All that these signals need of a document."""

    characters: int
    steps: list[int]
    """For each distinct image URL in turn, the step in which it is first used."""


def layout(segments: list[Segment]) -> Layout:
    """A step is a run of images with nothing but captions between them. A gallery has one, and a guide many."""
    body = (segment for segment in segments if segment["role"] != "caption")
    steps: dict[str, int] = {}
    for step, (_, run) in enumerate(groupby(body, lambda segment: segment["kind"])):
        for url in image_urls(run):
            steps.setdefault(url, step)
    return {"characters": len(plain_text(segments)), "steps": list(steps.values())}


def picture_signals(document: Layout, verdicts: list[ImageVerdict]) -> Signals:
    kept: list[int] = []
    lost: list[int] = []
    for step, verdict in zip(document["steps"], verdicts, strict=True):
        if not verdict.rejected_by:
            kept.append(step)
        elif NO_LOSS.isdisjoint(verdict.failed_signals):
            lost.append(step)
    accepted = [verdict for verdict in verdicts if not verdict.rejected_by]
    lost_steps = len({*lost} - {*kept})
    return {
        "pictures": float(len(kept)),
        "characters_per_picture": document["characters"] / len(kept) if kept else None,
        "lone_title_card": accepted[0].signals.get("title_card") if len(accepted) == 1 else 0.0,
        "lost_picture_share": ratio(len(lost), len(lost) + len(kept)),
        "lost_step_share": lost_steps / len({*lost, *kept}) if lost_steps >= FEWEST_LOST_STEPS else 0.0,
    }
