"""How a recipe cleans its documents."""

from typing import TypedDict


class Recurrence(TypedDict):
    """A line recurs if it stands on so many of a host's articles, and on such a share of its pages."""

    pages: int
    share: float


class Cleaning(TypedDict):
    junk_lines: bool
    recurring_lines: Recurrence | None
    drop_captions: bool
    mask_contacts: bool


def cleaning_of(recipe: Cleaning) -> Cleaning:
    """These settings alone, out of a recipe's."""
    return {
        "junk_lines": recipe["junk_lines"],
        "recurring_lines": recipe["recurring_lines"],
        "drop_captions": recipe["drop_captions"],
        "mask_contacts": recipe["mask_contacts"],
    }


def removes_lines(cleaning: Cleaning) -> bool:
    return cleaning["junk_lines"] or cleaning["recurring_lines"] is not None


def cleaning_name(extraction: str, cleaning: Cleaning) -> str:
    """Recipes for which this is the same judge the same texts, and so share their signals.

    >>> cleaning_name("fast", Cleaning(junk_lines=True, recurring_lines=None, drop_captions=False, mask_contacts=True))
    'fast-junk-masked'
    """
    recurrence = cleaning["recurring_lines"]
    parts = [
        extraction,
        cleaning["junk_lines"] and "junk",
        recurrence and f"recurring{recurrence['pages']}_{recurrence['share']}",
        cleaning["drop_captions"] and "captions",
        cleaning["mask_contacts"] and "masked",
    ]
    return "-".join(part for part in parts if isinstance(part, str))
