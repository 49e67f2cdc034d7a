"""Scores both extraction engines against labelled pages.

    python benchmarks/extraction_accuracy.py WEB_SAMPLE [--split tune] [--pages]

Japanese pages are labelled in labels/japanese.jsonl, and the others in the sample's gold.jsonl. A site's name alone
decides its split. Tune on `tune` only.
"""

import argparse
import hashlib
import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, get_args

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tsuzuri.core.documents import plain_text
from tsuzuri.core.urls import resolve
from tsuzuri.extraction.page import Engine, parse_page

LABELS = Path(__file__).parent / "labels" / "japanese.jsonl"
SUPERSET_ENCODINGS = {"shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030"}
NOT_A_PHOTO = re.compile(r"\.(gif|svg)(\?|$)", re.IGNORECASE)
SMALLEST_SIDE = 150


@dataclass
class Labelled:
    file: str
    url: str
    html: str
    language: str
    split: str
    text: str
    images: list[tuple[set[str], bool]] | None
    """For each picture on the page, the URLs that it goes by and whether it is the article's. None if unlabelled."""


@dataclass
class Score:
    precision: float
    recall: float
    f1: float
    images: Counter[str]
    seconds: float


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_page(sample: Path, entry: dict[str, Any]) -> tuple[str, str]:
    """The HTML and URL of a page in the sample's manifest."""
    encoding = SUPERSET_ENCODINGS.get(entry["encoding"].lower(), entry["encoding"])
    html = (sample / entry["file"]).read_bytes().decode(encoding, "replace")
    return html, entry.get("url") or "http://sample.example/page/"


def labelled_pages(sample: Path) -> Iterator[Labelled]:
    manifest = {entry["file"]: entry for entry in read_lines(sample / "manifest.jsonl")}
    for label in read_lines(LABELS) + read_lines(sample / "gold.jsonl"):
        entry = manifest[label["file"]]
        html, url = read_page(sample, entry)
        split = "held_out" if hashlib.sha256(entry["site"].encode()).digest()[0] % 2 else "tune"
        text, images = (label["text"], None) if "text" in label else apply_selectors(html, url, label)
        language = entry["lang"] if entry["lang"] in ("ja", "zh") else "other"
        yield Labelled(entry["file"], url, html, language, split, text, images)


def apply_selectors(html: str, url: str, label: dict[str, Any]) -> tuple[str, list[tuple[set[str], bool]]]:
    """Uses another parser than the engines do, so that the labels share none of their faults."""
    page = LexborHTMLParser(html)
    keep, drop = ([page.css(selector)[0] for selector in label[key]] for key in ("keep", "drop"))
    if base := page.css_first("base[href]"):
        url = resolve(url, base.attributes["href"] or "") or url
    inside, dropped = ({image.mem_id for node in nodes for image in node.css("img")} for nodes in (keep, drop))
    pictures: list[tuple[set[str], bool]] = []
    for image in sorted(page.css("img"), key=lambda image: image.mem_id not in inside - dropped):
        names = picture_urls(image, url)
        if names and not any(names & known for known, _ in pictures):
            pictures.append((names, image.mem_id in inside - dropped))
    for node in drop:
        node.decompose()
    page.strip_tags(["script", "style", "noscript", "select", "textarea", "svg", "rt", "rp", "iframe", "template"])
    return "".join(node.text() for node in keep), pictures


def picture_urls(image: LexborNode, base: str) -> set[str]:
    """Empty for what is plainly decoration: a GIF, an SVG, or a declared size that no recipe keeps."""
    attributes = {name: value or "" for name, value in image.attributes.items()}
    if any(
        attributes.get(side, "").isdecimal() and int(attributes[side]) < SMALLEST_SIDE for side in ("width", "height")
    ):
        return set()
    references = [value for name, value in attributes.items() if name.endswith(("src", "original", "lazy")) and value]
    for name, value in attributes.items():
        if name.endswith("srcset"):
            references += [word.rstrip(",") for word in value.split() if "/" in word]
    return {url for reference in references if (url := resolve(base, reference)) and not NOT_A_PHOTO.search(url)}


def four_grams(text: str) -> Counter[str]:
    text = "".join(text.split())
    return Counter(text[start : start + 4] for start in range(len(text) - 3))


def score(page: Labelled, engine: Engine) -> Score:
    start = time.process_time()
    segments = parse_page(page.html, page.url, engine=engine, tables=True).segments()
    seconds = time.process_time() - start
    found, wanted = four_grams(plain_text(segments)), four_grams(page.text)
    common = (found & wanted).total()
    urls = {segment["url"] for segment in segments}
    images: Counter[str] = Counter()
    for names, in_article in page.images or []:
        kept = bool(names & urls)
        images.update(wanted=int(in_article), kept=int(kept), right=int(kept and in_article))
    return Score(
        precision=common / max(found.total(), 1),
        recall=common / max(wanted.total(), 1),
        f1=2 * common / max(found.total() + wanted.total(), 1),
        images=images,
        seconds=seconds,
    )


def image_counts(scores: Iterable[Score]) -> Counter[str]:
    return sum((score.images for score in scores), Counter())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sample", type=Path, help="the unpacked web sample")
    parser.add_argument("--split", choices=["tune", "held_out"], help="score only this split")
    parser.add_argument("--pages", action="store_true", help="also print a line for each page")
    arguments = parser.parse_args()
    groups: dict[tuple[str, str], list[Labelled]] = defaultdict(list)
    for page in labelled_pages(arguments.sample):
        if arguments.split in (None, page.split):
            groups[page.split, page.language].append(page)
    engines = get_args(Engine)
    for engine in engines:
        parse_page("<p>Imports are not timed.", "", engine=engine, tables=True).segments()

    print("split     language pages engine       precision recall F1     image recall  precision  ms a page")
    for (split, language), pages in sorted(groups.items()):
        results = {engine: [score(page, engine) for page in pages] for engine in engines}
        for engine, scores in results.items():
            counts = image_counts(scores)
            images = (
                f"{counts['right']}/{counts['wanted']}".ljust(14) + f"{counts['right'] / max(counts['kept'], 1):.3f}"
            )
            print(
                f"{split:9} {language:8} {len(pages):5} {engine:12} {fmean(s.precision for s in scores):<9.3f}",
                f"{fmean(s.recall for s in scores):<6.3f} {fmean(s.f1 for s in scores):<6.3f}",
                f"{images if counts else '':24} {1000 * fmean(s.seconds for s in scores):.1f}",
            )
        pairs = list(zip(pages, results["fast"], results["trafilatura"], strict=True))
        gains = [fast.f1 - slow.f1 for _, fast, slow in pairs]
        error = stdev(gains) / len(gains) ** 0.5
        print(f"{'':25}F1, fast less trafilatura: {fmean(gains):+.3f}, standard error {error:.3f}")
        for page, fast, slow in pairs if arguments.pages else []:
            print(
                f"  {page.file:60} P {fast.precision:.2f} R {fast.recall:.2f} F1 {fast.f1:.2f} ({slow.f1:.2f})",
                f"images {fast.images['right']} ({slow.images['right']}) of {fast.images['wanted']},",
                f"{fast.images['kept'] - fast.images['right']} wrong",
            )


if __name__ == "__main__":
    main()
