"""Scores the fast engine, Trafilatura and Resiliparse against labelled pages.

    python -m benchmarks.extraction_accuracy WEB_SAMPLE LABELLED_PAGES MORE_PAGES [--worst 20]

A hash of its name puts each site in one of three parts. The networks that ship have seen all the pages, so each part
is scored with networks trained on the other two.
"""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.extraction_labels import PARTS, URL, Labelled, f1, labelled_pages, picture_names, sample_pages
from benchmarks.train_extraction import train, training_pages
from tsuzuri.core.documents import image_urls, plain_text
from tsuzuri.extraction.fast.engine import Networks
from tsuzuri.extraction.page import Engine, parse_page

RUINED = 0.7
Extractor = Callable[[Labelled], tuple[str, list[str]]]
"""Gives the text and the URLs of the images."""


@dataclass
class Score:
    page: Labelled
    f1: float
    pictures: set[str]


def ours(engine: Engine, networks: list[Networks] | None, page: Labelled) -> tuple[str, list[str]]:
    own = networks[page.part] if networks else None
    segments = parse_page(page.html, URL, engine=engine, tables=True).main_content(own).segments
    return plain_text(segments), image_urls(segments)


def resiliparse(page: Labelled) -> tuple[str, list[str]]:
    from resiliparse.extract.html2text import extract_plain_text

    return extract_plain_text(page.html, main_content=True, alt_texts=False, list_bullets=False), []


def scored(pages: Iterable[Labelled], extractor: Extractor) -> list[Score]:
    results = ((page, *extractor(page)) for page in pages)
    return [Score(page, f1(text, page.text), picture_names(urls)) for page, text, urls in results]


def picture_figures(scores: list[Score]) -> tuple[float, float] | None:
    """Recall and precision, as means over the pages that have pictures."""
    pairs = [(score.pictures, score.page.pictures) for score in scores if score.page.pictures is not None]
    recalls = [len(found & wanted) / len(wanted) for found, wanted in pairs if wanted]
    precisions = [len(found & wanted) / len(found) for found, wanted in pairs if found]
    return (fmean(recalls), fmean(precisions)) if precisions else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sample", type=Path, help="the unpacked web sample")
    parser.add_argument("labelled", type=Path, help="the unpacked labelled pages")
    parser.add_argument(
        "more", type=Path, help="the unpacked further pages, from which only the picture network learns"
    )
    parser.add_argument("--worst", type=int, default=0, help="list this many of the fast engine's worst pages")
    arguments = parser.parse_args()
    pages = [*labelled_pages(arguments.labelled), *sample_pages(arguments.sample)]
    prepared = training_pages(pages), training_pages(labelled_pages(arguments.more))
    networks = [
        train(*([source for source in sources if source.page.part != part] for sources in prepared))
        for part in range(PARTS)
    ]
    extractors: dict[str, Extractor] = {
        "fast": partial(ours, "fast", networks),
        "trafilatura": partial(ours, "trafilatura", None),
        "resiliparse": resiliparse,
    }
    judged = [page for page in pages if page.group in ("good", "foreign") or page.describes]
    print("extractor    pages                   F1 (error)     under 0.7  picture recall, precision")
    for name, extractor in extractors.items():
        scores = scored(judged, extractor)
        good = [score for score in scores if score.page.group == "good"]
        for title, rows in {
            "Japanese": good,
            "of them, first part": [score for score in good if score.page.part == 0],
            "company pages": [score for score in scores if score.page.describes],
            "other languages": [score for score in scores if score.page.group == "foreign"],
        }.items():
            values = [score.f1 for score in rows]
            print(
                f"{name:12} {len(rows):3} {title:20} {fmean(values):.3f} ({stdev(values) / len(values) ** 0.5:.3f})",
                f"{sum(value < RUINED for value in values):4}      ",
                *(f"{figure:.3f}" for figure in picture_figures(rows) or ()),
            )
        for score in sorted(good, key=lambda score: score.f1)[: arguments.worst * (name == "fast")]:
            print(f"  {score.f1:.2f} {score.page.file} {score.page.site}, part {score.page.part}")


if __name__ == "__main__":
    main()
