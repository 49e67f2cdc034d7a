"""Print the text that toy.arpa is trained on: the sample's natural prose in NFKC, with a space between characters.

Retrain after changing a page. lmplz builds from KenLM's source package.

    python -m tsuzuri.sample.training_text | lmplz --order 3 --memory 100M > src/tsuzuri/sample/toy.arpa

The model knows little but these pages, so its scores mean nothing on other text.
"""

from collections.abc import Iterator
from unicodedata import normalize

from tsuzuri.core.documents import paragraphs
from tsuzuri.extraction.page import parse_page
from tsuzuri.sample.pages import all_pages

_NATURAL = ("/kept/", "/default-only/", "/duplicates/", "/no-images", "/opted-out", "/too-short")


def training_lines() -> Iterator[str]:
    for page in all_pages():
        if any(part in page.url for part in _NATURAL):
            segments = parse_page(page.html(), page.url, engine="trafilatura", tables=True).segments()
            for line in "\n".join(paragraphs(segments)).splitlines():
                yield " ".join("".join(normalize("NFKC", line).split()))


if __name__ == "__main__":
    print(*dict.fromkeys(training_lines()), sep="\n")
