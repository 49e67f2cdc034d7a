"""The score of the user's fastText classifier of text quality."""

from collections.abc import Mapping, Sequence

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.signals.family import Family, Measure, Reading, Setup

_PREFIX = "__label__"
_GOOD_LABELS = ("pos", "positive", "good", "hq")


def _prepare(setup: Setup) -> Measure:
    import fasttext

    if setup.quality_model is None:
        return lambda _: {"quality": None}
    try:
        model = fasttext.load_model(str(setup.quality_model))
        # A negative threshold asks for every label, however unlikely.
        labels, _ = model.predict("", k=-1, threshold=-1e-5)
    except (ValueError, RuntimeError, MemoryError) as error:
        raise TsuzuriError(f"`models.quality`: {setup.quality_model} is not a fastText classifier ({error})") from None
    worth = _worth_by_label([label.removeprefix(_PREFIX) for label in labels], setup.quality_labels)

    def measure(reading: Reading) -> dict[str, float | None]:
        found, probabilities = model.predict(reading.text.replace("\n", " "), k=-1)
        if not found or not reading.text.strip():
            return {"quality": None}
        shares = zip(found, probabilities, strict=True)
        return {"quality": sum(worth.get(label.removeprefix(_PREFIX), 0) * min(share, 1) for label, share in shares)}

    return measure


def _worth_by_label(labels: Sequence[str], configured: Mapping[str, float]) -> dict[str, float]:
    """
    >>> _worth_by_label(["neg", "pos"], {}), _worth_by_label(["score0", "score3"], {})
    ({'pos': 1}, {'score0': 0, 'score3': 3})
    """
    worth = {label.removeprefix(_PREFIX): value for label, value in configured.items()}
    if not worth and all(label[-1:].isdecimal() and not label[-2:-1].isdecimal() for label in labels):
        worth = {label: int(label[-1]) for label in labels}
    elif not worth and len(labels) == 2:
        worth = {label: 1 for label in labels if label.lower() in _GOOD_LABELS}
    if not worth or worth.keys() - labels:
        raise TsuzuriError(
            "Set `models.quality_labels` to what the labels of `models.quality` are worth, "
            f"such as {{{max(labels, default='good')}: 1}}. It has: {', '.join(sorted(labels)):.300}."
        )
    return worth


FAMILY = Family(
    on="document",
    signals={"quality": "The score of the classifier in models.quality: the expected worth of its label"},
    prepare=_prepare,
    libraries=("fasttext-predict",),
    on_demand=True,
)
