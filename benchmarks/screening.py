"""How far the quick five-class model strays from the exact one, and whether that ever changes a verdict.

    python -m benchmarks.screening FIVE_CLASS_FOLDER IMAGES... [--seed N] [--keep FOLDER]

IMAGES are folders of real pictures. The third that score highest are altered step by step towards higher scores.
Errors are in log-odds, for each of the six scores, and are grouped by the exact score.
"""

import argparse
import json
import tempfile
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.altered_pictures import climb, decoded, pictures_in
from tsuzuri.images.classifiers import FiveClass, run
from tsuzuri.images.scoring import MARGIN, is_far, log_odds, quick_model
from tsuzuri.images.tfjs_to_onnx import convert

BANDS = [(0, 0.001), (0.001, 0.05), (0.05, 0.3), (0.3, 0.7), (0.7, 1.01)]
THRESHOLDS = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.85, 0.9, 0.99)


class Comparison:
    def __init__(self, model):
        self._classifier = FiveClass(model)
        self._quick = quick_model(self._classifier)
        self.files, self.exact, self.quick = [], [], []

    def score(self, data):
        tensor = self._classifier.prepare(decoded(data))
        self.files.append(data)
        self.exact.append(self._classifier.score(tensor))
        self.quick.append(self._classifier.signals(run(self._quick, [tensor])[0]))
        return self.exact[-1]["hentai_or_porn"]

    def pairs(self, signals):
        return [
            (exact[name], quick[name]) for exact, quick in zip(self.exact, self.quick, strict=True) for name in signals
        ]


def errors_by_band(pairs):
    found = {}
    for low, high in BANDS:
        if errors := [abs(log_odds(quick) - log_odds(exact)) for exact, quick in pairs if low <= exact < high]:
            sizes = np.quantile(errors, [0.5, 0.99, 0.999, 1]).round(2).tolist()
            found[f"from {low}"] = {
                "scores": len(errors),
                **dict(zip(("median", "99%", "99.9%", "most"), sizes, strict=True)),
            }
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("five_class", type=Path, help="the folder with the model's TensorFlow.js files")
    parser.add_argument("images", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=14, help="alterations of each picture")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="write the altered pictures here")
    arguments = parser.parse_args()
    with tempfile.NamedTemporaryFile(suffix=".onnx") as model:
        Path(model.name).write_bytes(convert(arguments.five_class).SerializeToString())
        comparison = Comparison(Path(model.name))
    files = sorted(path for folder in arguments.images for path in folder.iterdir())
    real = sorted(pictures_in(files), key=comparison.score, reverse=True)
    in_doubt = sum(not (quick < 0.5 and is_far(quick, 0.5)) for _, quick in comparison.pairs(["hentai_or_porn"]))
    random = Random(arguments.seed)
    for data in real[: len(real) // 3]:
        climb(data, comparison.score, arguments.steps, random)
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(comparison.files[len(real) :]):
            (arguments.keep / f"{number:05}.jpg").write_bytes(data)
    every = comparison.pairs(comparison.exact[0])
    wrong = sum(is_far(quick, at) and (quick >= at) != (exact >= at) for exact, quick in every for at in THRESHOLDS)
    result = {
        "real": len(real),
        "altered": len(comparison.files) - len(real),
        "margin": MARGIN,
        "share_of_real_in_doubt_at_0.5": round(in_doubt / len(real), 3),
        "wrong_at_any_threshold": wrong,
        "hentai_or_porn": errors_by_band(comparison.pairs(["hentai_or_porn"])),
        "all_six": errors_by_band(every),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
