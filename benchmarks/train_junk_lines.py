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

from benchmarks.junk_labels import UNMARKED, Example, crawl_texts, pages, sample_pages
from benchmarks.junk_passages import made_examples
from tsuzuri import Pipeline
from tsuzuri.cleaning.documents import without_corpus_debris
from tsuzuri.cleaning.features import GRAM_BITS, INPUTS, NEIGHBOURS, Floats, Indices, describe, in_context, with_wording
from tsuzuri.cleaning.junk import junk_lines
from tsuzuri.cleaning.lines import lines_of
from tsuzuri.cleaning.model import WEIGHTS, JunkModel

FOLDS = 5
WORDING_FOLDS = 3
SOURCE_WEIGHTS = {
    "marked": 3.5,
    "hplt3": 1.4,
    "page": 1.8,
    "sample page": 2.2,
    "page, bare": 0.3,
    "edited": 0.3,
    "cc-2023-50": 0.2,
    "passage": 0.6,
}
OTHER_WEIGHT = 0.6
LENGTH_WORTH = (0.45, 8)
PAGE_JUNK_WORTH = 1.6
RIDGE, WORDING_STEPS = 0.4, 40
UNITS, STEPS, TEXTS_PER_STEP, DROPOUT, DECAY = 40, 4000, 48, 0.07, 0.2
TEACHERS, UNMARKED_WEIGHT = 4, 0.3
BIAS = 1.05
"""Added to every score. A higher one removes more junk, and more of the authors' lines."""


class Lesson:
    """What one text teaches."""

    def __init__(self, example: Example) -> None:
        self.example = example
        self.lines = lines = example.lines
        self.described = describe(lines)
        self.wording_fold = None if example.site.startswith("passage") else fold_of(example, WORDING_FOLDS)
        texts = [line.text.strip() for line in lines]
        self.junk = np.array([text in example.junk for text in texts])
        repeats = Counter(texts)
        known = np.array([(text not in example.unsure) / repeats[text] ** 0.5 for text in texts])
        # A text with a long menu counts for less than its lines would. Losing a long line is worse than a short one.
        length_worth = ((np.array(list(map(len, texts))) / 20) ** 1.4).clip(*LENGTH_WORTH)
        worth = np.where(self.junk, min(1, (12 / max(self.junk.sum(), 1)) ** 0.5), length_worth)
        # Extraction leaves little junk on a page, and one line of it spoils the document.
        worth *= np.where(self.junk & (example.source in ("page", "sample page")), PAGE_JUNK_WORTH, 1)
        self.weights = known * worth * SOURCE_WEIGHTS.get(example.source, OTHER_WEIGHT) * min(1, 150 / len(texts))


def fold_of(example: Example, folds: int) -> int:
    return zlib.crc32(example.site.encode()) % folds


class Wordings:
    """Logistic regression on the n-grams of single lines. A line that stands in many texts is one row."""

    def __init__(self, lessons: list[Lesson]) -> None:
        lines = {line.words: line for lesson in lessons for line in lesson.lines}
        self.row_of = {words: row for row, words in enumerate(lines)}
        described = describe(list(lines.values()))
        rows = np.tile(np.arange(len(lines)).repeat(described.sizes), len(described.grams))
        places, values = np.stack([rows, described.grams.ravel()]), described.sizes[rows].astype(np.float32) ** -0.5
        counts = torch.sparse_coo_tensor(places, values, (len(lines), 1 << GRAM_BITS))
        self.by_line, self.by_gram = counts.to_sparse_csr(), counts.t().to_sparse_csr()

    def fit(self, lessons: list[Lesson]) -> Floats:
        rows = [self.row_of[line.words] for lesson in lessons for line in lesson.lines]
        junk, weights = (np.concatenate([getattr(each, name) for each in lessons]) for name in ("junk", "weights"))
        for_junk, in_all = (np.bincount(rows, weights * each, len(self.row_of)) for each in (2 * junk, 1 + junk))
        for_junk, in_all = torch.tensor(np.array([for_junk, in_all]) / np.maximum(in_all / 3, 1) ** 0.5).float()
        table = torch.zeros(1 << GRAM_BITS)
        optimiser = torch.optim.Adam([table], 0.4, (0.8, 0.95), eps=1, weight_decay=RIDGE)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, WORDING_STEPS)
        for _ in range(WORDING_STEPS):
            table.grad = self.by_gram @ ((self.by_line @ table).sigmoid() * in_all - for_junk)
            optimiser.step()
            schedule.step()
        return table.numpy()


def train(lessons: list[Lesson]) -> JunkModel:
    """The network learns from wording scores of sites that those scores have not seen, as they will be in use.

    Networks that start from different weights disagree on many lines. So the one that ships learns from the labels and
    from the mean of a few others, which also judge the unmarked texts for it.
    """
    marked = [lesson for lesson in lessons if lesson.example.source != UNMARKED]
    tables = wording_tables(marked)
    wording, texts = np.mean(tables, axis=0), network_texts(marked, tables)
    teachers = [JunkModel(wording, fit_network(texts, seed)) for seed in range(TEACHERS)]

    def taught(inputs: Floats, neighbours: Indices) -> Floats:
        return 0.5 + 0.5 * np.tanh(np.mean([each.scores(inputs, neighbours) for each in teachers], axis=0) / 2)

    texts = [(*given, (junk + taught(*given)) / 2, weights) for *given, junk, weights in texts]
    for lesson in (each for each in lessons if each.example.source == UNMARKED):
        given = in_context(lesson.described, with_wording(lesson.described, wording), ~lesson.junk)
        texts.append((*given, taught(*given), np.full(len(lesson.lines), UNMARKED_WEIGHT)))
    layers = fit_network(texts, seed=TEACHERS)
    layers[-1][-1] += BIAS
    return JunkModel(wording, layers)


def wording_tables(lessons: list[Lesson]) -> list[Floats]:
    """One for each fold, from the other folds and all written passages."""
    wordings = Wordings(lessons)
    return [wordings.fit([each for each in lessons if each.wording_fold != fold]) for fold in range(WORDING_FOLDS)]


def network_texts(lessons: list[Lesson], tables: list[Floats]) -> list[tuple]:
    """Of each text: its inputs, its neighbours, its labels and their weights."""
    texts = []
    for lesson in lessons:
        described, own = lesson.described, ~lesson.junk
        worded = with_wording(described, tables[fold_of(lesson.example, WORDING_FOLDS)])
        texts.append((*in_context(described, worded, np.ones_like(own)), lesson.junk, lesson.weights))
        # The cleaned text teaches that its new first and last lines stay.
        if own.any() and not own.all() and lesson.example.source != "passage":
            texts.append((*in_context(described, worded, own), lesson.junk[own], lesson.weights[own] * 0.3))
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
    lines, pipeline, has_junk_left = defaultdict(list), Pipeline(), []
    for fold in range(FOLDS):
        others = ([each for each in examples if fold_of(each, FOLDS) != fold] for examples in (texts, from_pages))
        model = train(lessons_of(*others))
        for example in (*texts, *from_pages):
            if fold_of(example, FOLDS) != fold or example.source == UNMARKED:
                continue
            lines[example.source] += (found := list(lines_left(example, model)))
            if example.html and (result := pipeline.page(example.html)).in_text | result.in_interleaved:
                lines["kept pages"] += found
                has_junk_left.append(any(is_junk and is_left for is_junk, _, is_left in found))
    for source, found in lines.items():
        print(source, json.dumps(figures(found)))
    print(f"{sum(has_junk_left)} of the {len(has_junk_left)} pages that `default` keeps have a junk line left")


def lessons_of(texts: list[Example], from_pages: list[Example]) -> list[Lesson]:
    bare = [example.without_markup() for example in from_pages if example.source == "page"]
    hosts = [example for example in texts if example.source in ("hplt3", "oscar")]
    written = made_examples(hosts, from_pages)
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
