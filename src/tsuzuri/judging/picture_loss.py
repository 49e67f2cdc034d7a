"""What is left of a document's pictures once each has its verdict."""

from itertools import groupby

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


def picture_signals(before: list[Segment], after: list[Segment], verdicts: list[ImageVerdict]) -> Signals:
    """`before` are the segments whose images were judged, and `after` those that would be exported."""
    kept = {verdict.url for verdict in verdicts if not verdict.rejected_by}
    lost = {verdict.url for verdict in verdicts if verdict.rejected_by and NO_LOSS.isdisjoint(verdict.failed_signals)}
    steps = [urls for step in _steps(before) if (urls := {url for url in step if url in kept or url in lost})]
    lost_steps = sum(urls <= lost for urls in steps)
    return {
        "pictures": float(len(kept)),
        "characters_per_picture": len(plain_text(after)) / len(kept) if kept else None,
        "lost_picture_share": ratio(len(lost), len(lost) + len(kept)),
        "lost_step_share": lost_steps / len(steps) if lost_steps >= FEWEST_LOST_STEPS else 0.0,
    }


def _steps(segments: list[Segment]) -> list[list[str]]:
    """The runs of images that nothing but captions stands between. A gallery is one, and a guide has one a step."""
    body = (segment for segment in segments if segment["role"] != "caption")
    return [image_urls(run) for kind, run in groupby(body, lambda segment: segment["kind"]) if kind == "image"]
