"""What makes one page a copy of another."""

from typing import TypedDict

DUPLICATE_STEPS = {"urls": "duplicate_url", "texts": "duplicate_text", "near": "near_duplicate"}
USUAL_NEAR = 0.75


class Likeness(TypedDict):
    urls: bool
    texts: bool
    near: float | None
    """The least Jaccard similarity."""


def removes_duplicates(likeness: Likeness) -> bool:
    return any(likeness.values())


def widest_near(likeness: Likeness) -> float:
    """For takedowns and opt-outs, which a recipe that keeps duplicates must not undo."""
    return min(likeness["near"] or 1, USUAL_NEAR)
