"""Which pages `default` keeps, on sites that its two models were not fitted to. --write stores models fitted to all.

uv run python -m benchmarks.page_selection LABELLED_PAGES WEB_SAMPLE SITES [--write]
"""

import argparse
import json
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.labelled_pages import judged_pages, kept_by
from tsuzuri.signals.page_kinds import INPUTS, WEIGHTS, probability, scaled

FOLDS = 10
PENALTY = 6
NEWTON_STEPS = 12
RESAMPLES = 2000


def fit(pages, inputs):
    """A ridge logistic regression for "poor". A site weighs as the square root of its pages."""
    sizes = Counter(page.site for page in pages)
    weights = np.array([sizes[page.site] ** -0.5 for page in pages])
    poor = np.array([not page.good for page in pages])
    rows = [[page.signals[name] for name in inputs] for page in pages]
    values = np.array(
        [[np.nan if v is None else scaled(n, v) for n, v in zip(inputs, row, strict=True)] for row in rows]
    )
    mean, spread = np.nanmean(values, axis=0), np.nanstd(values, axis=0) + 1e-9
    design = np.c_[np.nan_to_num((values - mean) / spread), np.ones(len(pages))]
    ridge = np.diag([PENALTY] * len(inputs) + [1e-6])
    while True:
        slopes = np.zeros(len(inputs) + 1)
        for _ in range(NEWTON_STEPS):
            predicted = 1 / (1 + np.exp(-design @ slopes))
            curvature = design.T * (weights * predicted * (1 - predicted)) @ design + ridge
            slopes -= np.linalg.solve(curvature, design.T @ (weights * (predicted - poor)) + ridge @ slopes)
        wrong_way = slopes * [*inputs.values(), 0] < 0
        if not wrong_way.any():
            break
        design[:, wrong_way] = 0
    terms = zip(inputs, mean.round(3), (slopes[:-1] / spread).round(3), strict=True)
    return {"bias": slopes[-1].round(3), "terms": {name: {"mean": m, "weight": w} for name, m, w in terms}}


def fit_both(pages):
    """Each model learns its own kind of poor page against the good ones, among pages that have prose."""
    pages = [page for page in pages if page.signals["prose_characters"] and not page.rejected_outright]
    kinds = {
        "listing_score": [page for page in pages if page.good or page.listing],
        "fragment_score": [page for page in pages if page.good or not (page.listing or is_merely_short(page))],
    }
    return {name: fit(kinds[name], inputs) for name, inputs in INPUTS.items()}


def is_merely_short(page):
    """The length rules reject these. Learning from them would cost the short posts that have pictures."""
    return page.signals["prose_characters"] < 80 or (not page.passes_rules and page.signals["prose_share"] >= 0.7)


def verdicts(fitted_to, pages):
    models = fit_both(fitted_to)
    return [(page, page.is_kept({name: probability(models[name], page.signals) for name in models})) for page in pages]


def cross_validated(pages):
    def fold(page):
        return zlib.adler32(page.site.encode()) % FOLDS

    return [
        verdict
        for number in range(FOLDS)
        for verdict in verdicts([p for p in pages if fold(p) != number], [p for p in pages if fold(p) == number])
    ]


def is_set_aside(page):
    """The signals were designed without reading these sites' pages. A few rules and the thresholds came after."""
    return zlib.crc32(page.site.encode()) % 3 == 0


def figures(judged):
    """The two shares, with 95% intervals from resampling whole sites."""
    by_site = {}
    for page, kept in judged:
        by_site[page.site] = by_site.get(page.site, 0) + np.array([page.good and kept, page.good, kept], int)
    counts = np.array(list(by_site.values()))
    draws = counts[np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))].sum(axis=1)
    total = counts.sum(axis=0)
    result = {"pages": len(judged), "sites": len(counts)}
    for name, column in (("good_kept", 1), ("kept_good", 2)):
        interval = np.percentile(draws[:, 0] / draws[:, column], [2.5, 97.5]).round(2)
        result[name] = f"{total[0]}/{total[column]} = {total[0] / total[column]:.3f} {interval}"
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("labelled_pages", "web_sample", "sites"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    pages = judged_pages(args.labelled_pages, args.web_sample, args.sites)
    set_aside = verdicts([page for page in pages if not is_set_aside(page)], list(filter(is_set_aside, pages)))
    for method, judged in (("cross-validated", cross_validated(pages)), ("set aside", set_aside)):
        for source in ("labelled-pages", "further pages"):
            print(method, source, json.dumps(figures([each for each in judged if each[0].source == source])))
    for recipe in ("default-0.1", "momiji"):
        print(recipe, "labelled-pages", json.dumps(figures(kept_by(recipe, args.labelled_pages))))
    if args.write:
        WEIGHTS.write_text(json.dumps(fit_both(pages), indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
