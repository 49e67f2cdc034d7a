"""The pages whose main text is known, and how an extractor's output is compared with it."""

import json
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from tsuzuri.warc.kana import decode_page

Group = Literal["good", "poor", "listing", "sample", "foreign"]
"""The first three are of the labelled pages. The web sample gives more Japanese pages, and those in other languages."""

SELECTORS = Path(__file__).parent / "labels" / "japanese.jsonl"
SUPERSET_ENCODINGS = {"shift_jis": "cp932", "gb2312": "gb18030", "gbk": "gb18030"}
PARTS = 3
URL = "https://example.jp/a/b.html"


@dataclass
class Labelled:
    file: str
    site: str
    group: Group
    html: str
    text: str
    pictures: set[str] | None
    """By `picture_name`. None if they are not labelled."""
    describes: bool = False
    """It is a company's, a shop's or a person's page about itself or a product."""

    @property
    def part(self) -> int:
        return zlib.crc32(self.site.encode()) % PARTS


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_page(sample: Path, entry: dict[str, Any]) -> tuple[str, str]:
    """The HTML and URL of a page in the sample's manifest."""
    encoding = SUPERSET_ENCODINGS.get(entry["encoding"].lower(), entry["encoding"])
    html = (sample / entry["file"]).read_bytes().decode(encoding, "replace")
    return html, entry.get("url") or "http://sample.example/page/"


def labelled_pages(folder: Path) -> Iterator[Labelled]:
    for label in read_lines(folder / "labels.jsonl"):
        group: Group = (
            "good" if label["use"].startswith("good") else "listing" if label["type"] == "listing" else "poor"
        )
        html = decode_page((folder / label["file"]).read_bytes())[0]
        pictures, describes = picture_names(label["images"]), label["type"] in ("info", "product")
        yield Labelled(label["file"], label["site"], group, html, label["text"], pictures, describes)


def sample_pages(sample: Path) -> Iterator[Labelled]:
    manifest = {entry["file"]: entry for entry in read_lines(sample / "manifest.jsonl")}
    for label in read_lines(SELECTORS) + read_lines(sample / "gold.jsonl"):
        entry = manifest[label["file"]]
        html = read_page(sample, entry)[0]
        if "text" in label:
            yield Labelled(entry["file"], entry["site"], "foreign", html, label["text"], None)
        else:
            yield Labelled(entry["file"], entry["site"], "sample", html, *_selected(html, label))


def _selected(html: str, label: dict[str, Any]) -> tuple[str, set[str]]:
    """Uses another parser than the engines do, so that the labels share none of their faults."""
    page = LexborHTMLParser(html)
    keep, drop = ([page.css(selector)[0] for selector in label[key]] for key in ("keep", "drop"))
    for node in drop:
        node.decompose()
    pictures = picture_names(_source(image) for node in keep for image in node.css("img"))
    page.strip_tags(["script", "style", "noscript", "select", "textarea", "svg", "rt", "rp", "iframe", "template"])
    order = {node.mem_id: place for place, node in enumerate(page.css("*"))}
    return "\n".join(node.text(separator=" ") for node in sorted(keep, key=lambda node: order[node.mem_id])), pictures


def _source(image: LexborNode) -> str:
    return next(filter(None, map(image.attributes.get, ("data-src", "data-lazy-src", "data-original", "src"))), "")


def picture_name(url: str) -> str | None:
    """The file's name without the size that WordPress adds, so that any rendition counts. GIF and SVG have none."""
    name = unquote(url).split("?")[0].rsplit("/", 1)[-1].lower()
    if not url or url.startswith("data:") or name.endswith((".gif", ".svg")):
        return None
    return re.sub(r"(-\d+x\d+|-scaled|@2x)*(\.\w+)*$", "", name)


def picture_names(urls: Iterable[str]) -> set[str]:
    return {name for name in map(picture_name, urls) if name is not None}


def folded(text: str) -> str:
    """Its letters and digits."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text))


def four_grams(text: str) -> Counter[str]:
    letters = folded(text)
    return Counter(letters[start : start + 4] for start in range(len(letters) - 3))


def f1(found: str, wanted: str) -> float:
    ours, theirs = four_grams(found), four_grams(wanted)
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)
