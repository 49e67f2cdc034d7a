"""The numbers that extraction noted about a page's HTML. A text that came without HTML has none."""

from tsuzuri.core.documents import Signals
from tsuzuri.signals.family import Family, Reading


def _measure(reading: Reading) -> Signals:
    noted = dict(reading.document["markup"] or {})
    return {name: noted.get(name) for name in FAMILY.signals}


FAMILY = Family(
    on="document",
    signals={
        "declares_article": "1 when the body's class, the JSON-LD or the URL marks an article, else 0",
        "declares_listing": "1 when the body's class, the JSON-LD or the URL marks an archive or a search, else 0",
        "declares_stub": "1 when the body's class marks an error, an attachment or an empty search, else 0",
        "page_link_share": "Share of the whole page's text that is in links",
        "main_text_share": "Share of the whole page's text that is main text",
        "linked_headings": "Headings within the main text's span that link to other pages",
        "read_more_links": "Links such as 続きを読む within the main text's span",
        "archive_entries": "On a page marked as an archive: its linked headings or read-more links, whichever are more",
        "teaser_share": "Share of the text in short sections under three or more headings that link to one host",
    },
    prepare=lambda _: _measure,
)
