"""What is known of a page apart from its main text."""

from tsuzuri.core.documents import Document, Signals
from tsuzuri.signals.family import Family

PAGE = Family(
    on="page",
    signals={
        "title_japanese": "fastText's probability that the title is Japanese",
        "body_japanese": "fastText's probability that the visible text is Japanese",
        "opted_out": "1 when a header or a meta tag asks to keep the page out of training data, else 0",
        "truncated": "1 when the crawler cut the page's body short, else 0",
    },
)

FLAGS = Family(
    on="flag",
    signals={
        "has_text": "1 when main text was found, else 0",
        "blocked_host": "1 when the host is in words.block_hosts, else 0",
        "validation_picture": "1 when a training document has a picture that a validation document has too",
        "takedown": "1 when the URL or its host is on the takedown list, else 0",
    },
)


def page_signals(document: Document) -> Signals:
    return {
        "title_japanese": document["title_japanese"],
        "body_japanese": document["body_japanese"],
        "opted_out": float(bool(document["opted_out"] or document["tdm_reserved"])),
        "truncated": float(bool(document["truncated"])),
    }
