"""Trains the junk-line model and writes it into the package. It needs PyTorch, from the extra `similarity`.

    python -m benchmarks.train_junk_lines CRAWL_TEXTS WEB_SAMPLE LABELLED_PAGES MORE_PAGES
    python -m benchmarks.train_junk_lines CRAWL_TEXTS WEB_SAMPLE LABELLED_PAGES MORE_PAGES --cross-validate

With `--cross-validate` it writes nothing, and scores each text with a model that has not seen its site.
"""

import argparse
import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch

from benchmarks.junk_labels import Example, crawl_texts, pages, sample_pages, with_passages, with_short_lines
from tsuzuri.cleaning.documents import without_corpus_debris
from tsuzuri.cleaning.features import GRAM_BITS, INPUTS, NEIGHBOURS, Floats, describe, in_context, wording_scores
from tsuzuri.cleaning.junk import junk_lines
from tsuzuri.cleaning.lines import lines_of
from tsuzuri.cleaning.model import WEIGHTS, JunkModel

FOLDS = 5
WORDING_FOLDS = 3
SOURCE_WEIGHTS = {
    "marked": 3.5,
    "hplt3": 1.4,
    "page": 1,
    "sample page": 1.5,
    "page, bare": 0.3,
    "edited": 0.3,
    "passage": 0.45,
}
OTHER_WEIGHT = 0.6
LENGTH_WORTH = (0.6, 3)
PAGE_JUNK_WORTH = 1.6
RIDGE = 0.6
UNITS, STEPS, TEXTS_PER_STEP, DROPOUT, DECAY = 32, 1400, 24, 0.15, 0.1
BIAS = 0.85
"""Added to every score. A higher one removes more junk, and more of the authors' lines."""


class Lesson:
    """What one text teaches."""

    def __init__(self, example: Example) -> None:
        self.example, lines = example, example.lines
        self.described = describe(lines)
        texts = [line.text.strip() for line in lines]
        self.junk = np.array([text in example.junk for text in texts])
        repeats = Counter(texts)
        known = np.array([(text not in example.unsure) / repeats[text] ** 0.5 for text in texts])
        # A text with a long menu counts for less than its lines would. Losing a long line is worse than a short one.
        lengths = np.array([len(text) for text in texts])
        worth = np.where(self.junk, min(1, (12 / max(self.junk.sum(), 1)) ** 0.5), (lengths / 20).clip(*LENGTH_WORTH))
        # Extraction leaves little junk on a page, and one line of it spoils the document.
        worth *= np.where(self.junk & (example.source in ("page", "sample page")), PAGE_JUNK_WORTH, 1)
        self.weights = known * worth * SOURCE_WEIGHTS.get(example.source, OTHER_WEIGHT) * min(1, 150 / len(texts))


def fold_of(example: Example, folds: int) -> int:
    return zlib.crc32(example.site.encode()) % folds


def fit_wording(lessons: list[Lesson]) -> Floats:
    """Logistic regression on the n-grams of single lines, with the bias spread over them."""
    grams = np.concatenate([lesson.described.grams for lesson in lessons], axis=1)
    sizes = np.concatenate([lesson.described.sizes for lesson in lessons])
    junk, weights = (np.concatenate([getattr(each, name) for each in lessons]) for name in ("junk", "weights"))
    weights = weights * np.where(junk, 2, 1)
    used, compact = np.unique(grams, return_inverse=True)
    starts, line_of, scale = sizes.cumsum() - sizes, np.arange(len(sizes)).repeat(sizes), 1 / np.sqrt(sizes)

    def by_gram(values: Floats) -> Floats:
        spread = values[line_of]
        return sum(np.bincount(row, spread, len(used)) for row in compact)

    step = 1 / (by_gram(weights * scale**2) * 2.5 + 4 * RIDGE)
    found, velocity = np.zeros(len(used)), np.zeros(len(used))
    for _ in range(30):
        ahead = found + 0.85 * velocity
        scores = np.add.reduceat(ahead[compact].sum(axis=0), starts) * scale
        errors = (0.5 + 0.5 * np.tanh(scores / 2) - junk) * weights
        velocity = 0.85 * velocity - step * (by_gram(errors * scale) + RIDGE * ahead)
        found += velocity
    table = np.zeros(1 << GRAM_BITS, np.float32)
    table[used] = found
    return table


def fit_both_wordings(lessons: list[Lesson]) -> Floats:
    whole = [lesson for lesson in lessons if lesson.example.source == "whole page"]
    marked = [lesson for lesson in lessons if lesson.example.source not in ("whole page", "page, bare")]
    return np.stack([fit_wording(marked), fit_wording(whole)])


def train(lessons: list[Lesson]) -> JunkModel:
    """The network learns from wording scores of sites that those scores have not seen, as they will be in use."""
    tables = wording_tables(lessons)
    return JunkModel(np.mean(tables, axis=0), fit_network(network_texts(lessons, tables), seed=0))


def wording_tables(lessons: list[Lesson]) -> list[Floats]:
    return [
        fit_both_wordings([lesson for lesson in lessons if fold_of(lesson.example, WORDING_FOLDS) != fold])
        for fold in range(WORDING_FOLDS)
    ]


def network_texts(lessons: list[Lesson], tables: list[Floats]) -> list[tuple]:
    """Of each text: its inputs, its neighbours, its labels and their weights."""
    texts = []
    for lesson in lessons:
        if lesson.example.source == "whole page":
            continue
        described, own = lesson.described, ~lesson.junk
        wording = wording_scores(described, tables[fold_of(lesson.example, WORDING_FOLDS)])
        texts.append((*in_context(described, wording, np.ones_like(own)), lesson.junk, lesson.weights))
        # The cleaned text teaches that its new first and last lines stay.
        if own.any() and not own.all() and lesson.example.source != "passage":
            texts.append((*in_context(described, wording, own), lesson.junk[own], lesson.weights[own] * 0.3))
    return texts


def fit_network(texts: list[tuple], seed: int) -> list[Floats]:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    every = np.concatenate([text[0] for text in texts])
    centre, scale = every.mean(axis=0), every.std(axis=0) + 0.3
    first, last = torch.nn.Linear(len(INPUTS), UNITS), torch.nn.Linear(UNITS, 1)
    middle = [torch.nn.Linear(len(NEIGHBOURS) * UNITS, UNITS) for _ in range(2)]
    layers = torch.nn.ModuleList([first, *middle, last])
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.005, total_steps=STEPS, pct_start=0.1)
    masks = (torch.rand(1 << 14, len(INPUTS)) > DROPOUT) / (1 - DROPOUT)
    unit_masks = (torch.rand(1 << 14, UNITS) > 0.25) / 0.75

    def dropped(values: torch.Tensor, pool: torch.Tensor) -> torch.Tensor:
        return values * pool[torch.randint(len(pool), (len(values),))]

    # A text is drawn as often as its lines weigh.
    worth = np.array([text[3].mean() for text in texts]) + 1e-9
    texts = [(*text[:3], text[3] / mean) for text, mean in zip(texts, worth, strict=True)]
    for drawn in random.choice(len(texts), (STEPS, TEXTS_PER_STEP), p=worth / worth.sum()):
        batch = [texts[index] for index in drawn]
        offsets = np.cumsum([0, *(len(text[0]) for text in batch)])
        inputs, _, junk, weights = (np.concatenate(column) for column in zip(*batch, strict=True))
        neighbours = torch.from_numpy(np.concatenate([text[1] + at for text, at in zip(batch, offsets, strict=False)]))
        units = first(dropped(torch.from_numpy((inputs - centre) / scale), masks)).relu()
        for layer in middle:
            around = dropped(units, unit_masks).index_select(0, neighbours.flatten())
            units = units + layer(around.reshape(len(units), -1)).relu()
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            last(dropped(units, unit_masks))[:, 0], torch.tensor(junk * 1.0), torch.tensor(weights), reduction="sum"
        )
        optimiser.zero_grad()
        (loss / TEXTS_PER_STEP).backward()
        optimiser.step()
        schedule.step()
    found = [np.vstack([layer.weight.detach().T, layer.bias.detach()]) for layer in layers]
    found[0][:-1] /= scale[:, None]
    found[0][-1] -= centre @ found[0][:-1]
    found[-1][-1] += BIAS
    return found


def lines_left(example: Example, model: JunkModel) -> Iterable[tuple[bool, int, bool]]:
    """Of each line: whether it is junk, its length, and whether its words still stand anywhere in the cleaned text."""
    segments = without_corpus_debris(example.segments)
    gone = junk_lines(segments, model)
    left = ["".join(line.text.split()) for line in lines_of(segments) if line.text not in gone]
    whole = "".join(left)
    for line in example.lines:
        if line.text.strip() not in example.unsure:
            bare = "".join(line.text.split())
            core = re.sub(r"^-+", "", bare)
            is_left = bare in left or core in left or (len(core) > 5 and core in whole)
            yield line.text.strip() in example.junk, len(bare), is_left


def figures(lines: list[tuple[bool, int, bool]]) -> dict[str, float]:
    junk, lengths, left = np.array(lines).T
    own = lengths * (1 - junk)
    return {
        "junk_lines": int(junk.sum()),
        "junk_removed": round(float(junk @ (1 - left) / max(junk.sum(), 1)), 3),
        "text_lost": round(float(own @ (1 - left) / own.sum()), 4),
    }


def cross_validate(texts: list[Example], from_pages: list[Example]) -> None:
    """The passages are set into real texts, so they too are made without the fold that is held out."""
    lines = defaultdict(list)
    for fold in range(FOLDS):
        others = ([each for each in examples if fold_of(each, FOLDS) != fold] for examples in (texts, from_pages))
        model = train(lessons_of(*others))
        for example in (*texts, *from_pages):
            if fold_of(example, FOLDS) == fold and example.source != "whole page":
                lines[example.source] += lines_left(example, model)
    for source, found in lines.items():
        print(source, json.dumps(figures(found)))


def lessons_of(texts: list[Example], from_pages: list[Example]) -> list[Lesson]:
    bare = [example.without_markup() for example in from_pages if example.source == "page"]
    hosts = [example for example in texts if example.source in ("hplt3", "oscar")]
    written = [*with_passages(hosts, copies=4), *with_short_lines(hosts)]
    return [Lesson(example) for example in (*texts, *from_pages, *bare, *written) if example.lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", type=Path, help="the unpacked crawl texts")
    parser.add_argument("sample", type=Path, help="the unpacked web sample")
    parser.add_argument("pages", type=Path, nargs="+", help="unpacked folders of labelled pages")
    parser.add_argument("--cross-validate", action="store_true")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    from_pages = [*sample_pages(arguments.sample), *(page for folder in arguments.pages for page in pages(folder))]
    texts = list(crawl_texts(arguments.texts))
    if arguments.cross_validate:
        cross_validate(texts, from_pages)
    else:
        train(lessons_of(texts, from_pages)).save(WEIGHTS)


if __name__ == "__main__":
    main()
