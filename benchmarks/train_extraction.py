"""Trains the fast engine's two networks on the labelled pages, and writes them into the package.

    python -m benchmarks.train_extraction WEB_SAMPLE LABELLED_PAGES MORE_PAGES [--pictures]

`extraction_accuracy.py` says how well networks trained in this way do on sites that they have not seen.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.extraction_labels import URL, Group, Labelled, labelled_pages, picture_name, sample_pages
from benchmarks.extraction_targets import wanted_blocks
from tsuzuri.extraction.fast.engine import Networks, main_text
from tsuzuri.extraction.fast.network import Features, Floats, Network
from tsuzuri.extraction.fast.outline import outline_of
from tsuzuri.extraction.fast.picture_features import picture_features
from tsuzuri.extraction.fast.text_features import text_features
from tsuzuri.extraction.fast.weights import PICTURE_NETWORK, TEXT_NETWORK
from tsuzuri.extraction.image_sources import image_url
from tsuzuri.extraction.page import parse_page

# The pages that are fit to train on matter most. The web sample's labels keep every image inside the article.
TEXT_WEIGHTS: dict[Group, float] = {"good": 1, "poor": 0.5, "listing": 0.2, "sample": 0.4, "foreign": 1}
PICTURE_WEIGHTS: dict[Group, float] = {"good": 1, "poor": 0.8, "listing": 0.1, "sample": 0.1}
MEMBERS = 3
STEPS, BATCH, RATE = 1500, 128, 0.004


@dataclass
class Examples:
    """A column of `features` for each item."""

    names: list[str]
    features: Floats
    targets: Floats
    weights: Floats


def examples_of(features: Features, targets: Floats, weights: Floats) -> Examples:
    return Examples(features.names, np.concatenate([features.numbers, features.flags]), targets, weights)


class TrainingPage:
    """A labelled page with its examples for the two networks."""

    def __init__(self, page: Labelled) -> None:
        self.page = page
        self.parsed = parse_page(page.html, URL, engine="fast", tables=True)
        self.outline = outline = outline_of(self.parsed.layout)
        wanted = wanted_blocks(outline.blocks, page.text)
        targets = np.array([bool(each) for each in wanted])
        # F1 counts characters, and a page counts as one whatever its length.
        worth = np.minimum(outline.size, 1500) ** 0.7
        weights = worth / (worth[targets].sum() + 90) * [each is not None for each in wanted]
        if page.group == "foreign":  # Their labels leave the headline out.
            weights *= outline.rank != 1
        self.text = examples_of(text_features(outline, self.parsed.title), 1.0 * targets, weights)

    def pictures(self, text_network: Network) -> Examples | None:
        probabilities = text_network.probabilities(text_features(self.outline, self.parsed.title))
        kept = main_text(self.parsed, self.outline, probabilities).kept
        wanted = self.page.pictures
        if wanted is None or not kept.any() or not (found := picture_features(self.outline, kept)):
            return None
        names = [picture_name(image_url(image, URL) or "") for image in found.images]
        uses = Counter(names)
        weights = np.array([(name is not None) / uses[name] for name in names]) / (len(wanted) + 3) ** 0.8
        return examples_of(found.features, np.array([1.0 * (name in wanted) for name in names]), weights)


def training_pages(pages: Iterable[Labelled]) -> list[TrainingPage]:
    return [TrainingPage(page) for page in pages if parse_page(page.html, URL, engine="fast", tables=True).visible_text]


def train(prepared: list[TrainingPage], more: Sequence[TrainingPage] = ()) -> Networks:
    """Only the picture network learns from `more`."""
    text = fit(
        pooled(prepared, [source.text for source in prepared], TEXT_WEIGHTS), units=48, dropout=0.15, decay=0.002
    )
    return Networks(text, train_pictures([*prepared, *more], text))


def train_pictures(prepared: list[TrainingPage], text: Network) -> Network:
    examples = pooled(prepared, [source.pictures(text) for source in prepared], PICTURE_WEIGHTS)
    return fit(examples, units=36, dropout=0.3, decay=0.005)


def pooled(prepared: list[TrainingPage], found: Sequence[Examples | None], weights: dict[Group, float]) -> Examples:
    """A site with many pages counts for less than they would."""
    pages = Counter((source.page.site, source.page.group) for source in prepared)
    pairs = [(each, source.page) for each, source in zip(found, prepared, strict=True) if each]
    return Examples(
        pairs[0][0].names,
        np.concatenate([each.features for each, _ in pairs], axis=1),
        np.concatenate([each.targets for each, _ in pairs]),
        np.concatenate([each.weights * weights[p.group] / pages[p.site, p.group] ** 0.5 for each, p in pairs]),
    )


def fit(examples: Examples, units: int, dropout: float, decay: float) -> Network:
    """The mean score of a few networks that start from different weights, which is itself a network."""
    members = [fit_one(examples, units // MEMBERS, dropout, decay, seed) for seed in range(MEMBERS)]
    output = [*(member.output[:-1] for member in members), [sum(member.output[-1] for member in members)]]
    return Network(
        examples.names, np.concatenate([member.hidden for member in members]), np.concatenate(output) / MEMBERS
    )


def fit_one(examples: Examples, units: int, dropout: float, decay: float, seed: int) -> Network:
    """Logistic loss and Adam, with features dropped at random so that the network leans on no single one."""
    random = np.random.default_rng(seed)
    centre, scale = examples.features.mean(axis=1), examples.features.std(axis=1) + 0.3
    items = np.ascontiguousarray((examples.features.T - centre) / scale, np.float32)
    hidden, output = (random.normal(0, 0.1, shape).astype(np.float32) for shape in ((len(centre), units), units))
    parameters = [hidden, np.zeros(units, np.float32), output, np.zeros(1, np.float32)]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    targets = examples.targets.astype(np.float32)
    for step, batch in enumerate(
        random.choice(len(items), (STEPS, BATCH), p=examples.weights / examples.weights.sum())
    ):
        inputs = items[batch] * (random.random((BATCH, len(centre)), np.float32) > dropout) / (1 - dropout)
        active = np.maximum(inputs @ hidden + parameters[1], 0)
        error = (0.5 + 0.5 * np.tanh((active @ output + parameters[3]) / 2) - targets[batch]) / BATCH
        back = np.outer(error, output) * (active > 0)
        gradients = [inputs.T @ back + decay * hidden, back.sum(axis=0), error @ active + decay * output, error.sum()]
        for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= RATE * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-7)
    weights = hidden.T / scale
    return Network(
        examples.names,
        np.column_stack([weights, parameters[1] - weights @ centre]),
        np.append(output, parameters[3]).astype(float),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sample", type=Path, help="the unpacked web sample")
    parser.add_argument("labelled", type=Path, help="the unpacked labelled pages")
    parser.add_argument(
        "more", type=Path, help="the unpacked further pages, from which only the picture network learns"
    )
    parser.add_argument("--pictures", action="store_true", help="leave the text network as it is")
    arguments = parser.parse_args()
    prepared = training_pages([*labelled_pages(arguments.labelled), *sample_pages(arguments.sample)])
    more = training_pages(labelled_pages(arguments.more))
    if arguments.pictures:
        train_pictures([*prepared, *more], Network.load(TEXT_NETWORK)).save(PICTURE_NETWORK)
    else:
        networks = train(prepared, more)
        networks.text.save(TEXT_NETWORK)
        networks.pictures.save(PICTURE_NETWORK)


if __name__ == "__main__":
    main()
