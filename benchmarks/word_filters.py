"""What the word lists cost in harmless real pages, and how many documents dense with listed terms they catch.

uv run python benchmarks/word_filters.py WEB_SAMPLE
"""

import json
import random
import sys
from functools import cache
from pathlib import Path

import yaml

from tsuzuri.core.documents import plain_text
from tsuzuri.extraction.page import parse_page
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.signals.family import Setup
from tsuzuri.signals.measuring import Measurer, text_document
from tsuzuri.text.tokens import tokenise
from tsuzuri.text.word_lists import word_lists

RECIPES = Path(__file__).parents[1] / "config" / "recipes"
PROSE_CHARACTERS = 600
TERM_COUNTS = (5, 10, 15, 20, 40)
DOCUMENTS = 200
WORD_LISTS = word_lists()
# One signal stands for its family.
MOMIJIS_FAMILIES = ("characters", "repeated_lines", "mean_sentence_length", "top_2gram", "special_share")
WORD_FAMILIES = ("adult_ja_hits", "adult_score")


class TextMeasurer(Measurer):
    def __init__(self, add={}, exempt=(), used=MOMIJIS_FAMILIES + WORD_FAMILIES):  # noqa: B006
        super().__init__(Setup(add, exempt), used)

    def measure(self, paragraphs):
        return super().measure(text_document(paragraphs)).signals


@cache
def japanese_texts(sample):
    texts = []
    for line in (sample / "manifest.jsonl").read_text(encoding="utf-8").splitlines():
        page = json.loads(line)
        if page["kind"] == "ja":
            html = (sample / page["file"]).read_text(encoding=page["encoding"], errors="replace")
            texts.append(
                plain_text(parse_page(html, "https://a.example/", engine="trafilatura", tables=True).segments())
            )
    return texts


def rejections(measurer, texts, recipe):
    """For each text, the names of the recipe's criteria on the measured signals that it fails."""
    listed = yaml.safe_load((RECIPES / f"{recipe}.yaml").read_text(encoding="utf-8"))["documents"]
    enabled = ({"name": criterion["signal"]} | criterion for criterion in listed if criterion.get("enabled", True))
    criteria = [criterion for criterion in enabled if criterion["signal"] in measurer.names]
    return [failed_criteria(criteria, measurer.measure(text.split("\n"))) for text in texts]


def well_formed(measurer, texts):
    failures = zip(texts, rejections(measurer, texts, "momiji"), strict=True)
    return [text for text, names in failures if all(name.startswith("words_") for name in names)]


def rejected_share(measurer, texts, recipe):
    failures = rejections(measurer, texts, recipe)
    return sum(any(name.startswith("words_") for name in names) for names in failures) / len(texts)


def planted(texts, word_list, count):
    """The starts of the texts, with `count` random terms of the list put between their words."""
    rng = random.Random(0)
    terms = WORD_LISTS[word_list]
    gap = " " if word_list == "adult_en" else ""
    documents = []
    for text in rng.choices(texts, k=DOCUMENTS):
        words = tokenise(text[:PROSE_CHARACTERS])
        for term in rng.choices(terms, k=count):
            words.insert(rng.randrange(len(words)), gap + term + gap)
        documents.append("".join(words))
    return documents


def main(sample):
    measurer = TextMeasurer()
    pages = well_formed(measurer, japanese_texts(Path(sample)))
    for recipe in ("momiji", "default"):
        print(f"{recipe} loses {rejected_share(measurer, pages, recipe):.1%} of {len(pages)} well-formed pages")
    print(f"Rejected by default, by the number of terms planted in up to {PROSE_CHARACTERS} characters:")
    print(" " * 15, *(f"{count:7}" for count in TERM_COUNTS))
    words_alone = TextMeasurer(used=WORD_FAMILIES)
    for word_list in WORD_LISTS:
        shares = (rejected_share(words_alone, planted(pages, word_list, count), "default") for count in TERM_COUNTS)
        print(f"{word_list:15}", *(f"{share:7.1%}" for share in shares))


if __name__ == "__main__":
    main(*sys.argv[1:])
