"""What a text says: whether it is fit to train on, how much it teaches, and its topic. docs/models.md is the card.

`python -m benchmarks.train_content` fits the model in content.npz.
"""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from tsuzuri.learning.inputs import SIGNALS
from tsuzuri.signals.family import Family, Measure, Reading, Setup
from tsuzuri.signals.prose import read_prose

if TYPE_CHECKING:
    from tsuzuri.learning.features import Features
    from tsuzuri.learning.model import Model, Prediction

MODEL = Path(__file__).with_suffix(".npz")

# Each signal with the classes of the head `use` that it stands for. The one other class is `good`.
FAULTS = {
    "spam_score": ("spam",),
    "sexual_score": ("adult",),
    "scam_score": ("harmful",),
    "catalogue_score": ("listing", "specifications"),
    "pitch_score": ("pitch",),
    "thin_score": ("thin",),
}
# The last digits of a sum of floats differ between processors.
DIGITS = 3
_NOT_RUNNING_TEXT = ("code", "formula", "table_row")
_AN_ARTICLE = 400


def read_features(reading: Reading) -> Features:
    """For `Reading.shared`."""
    from tsuzuri.learning.features import describer

    # Code and tables do not count against an article.
    running = "\n".join(block["text"] for block in reading.blocks if block["role"] not in _NOT_RUNNING_TEXT)
    text = running if len(running) >= _AN_ARTICLE else reading.text
    return describer().describe(text, "".join(reading.shared(read_prose).sentences), reading.signals)


def read_prediction(reading: Reading) -> Prediction:
    """For `Reading.shared`."""
    return _model().predict(reading.shared(read_features))


@cache
def _model() -> Model:
    from tsuzuri.learning.model import load

    return load(MODEL, "use")


def fault_scores(use: Mapping[str, float]) -> dict[str, float]:
    """The likeliest fault gets the whole probability that the text is unfit, and the others keep their own.

    So a text that is torn between two faults is rejected all the same, and under the likelier one's name.

    >>> use = dict(good=0.25, spam=0.5, thin=0.25, adult=0, harmful=0, listing=0, specifications=0, pitch=0)
    >>> {name: score for name, score in fault_scores(use).items() if score}
    {'spam_score': 0.75, 'thin_score': 0.25}
    """
    shares = {name: sum(use[each] for each in classes) for name, classes in FAULTS.items()}
    return shares | {max(shares, key=shares.__getitem__): 1 - use["good"]}


def expected_value(value: Mapping[str, float]) -> float:
    return sum(int(grade) * probability for grade, probability in value.items())


def _measure(reading: Reading) -> dict[str, float]:
    predicted = reading.shared(read_prediction)
    reading.topic = max(predicted["topic"], key=predicted["topic"].__getitem__)
    scores = fault_scores(predicted["use"]) | {"educational_value": expected_value(predicted["value"])}
    return {name: round(score, DIGITS) for name, score in scores.items()}


def _prepare(_: Setup) -> Measure:
    _model()  # A damaged file then fails the job, and not each of its documents.
    return _measure


FAMILY = Family(
    on="document",
    signals={
        "spam_score": "From 0 to 1: word salad, stitched or machine-translated text, a doorway page or a fake shop",
        "sexual_score": "From 0 to 1: pornography, the sex trade or a hook-up site",
        "scam_score": "From 0 to 1: promotion of gambling, loan sharks or scams",
        "catalogue_score": "From 0 to 1: a list of titles, excerpts or specifications, judged by the text alone",
        "pitch_score": "From 0 to 1: a sales pitch that tells nothing",
        "thin_score": "From 0 to 1: notices, forms or fragments with too little prose",
        "educational_value": "What a good text offers: 1 is everyday writing, 2 informs, 3 teaches a subject",
    },
    prepare=_prepare,
    revision=zlib.crc32(MODEL.read_bytes()),
    needs=tuple(SIGNALS),
    shares=(read_features,),
)
