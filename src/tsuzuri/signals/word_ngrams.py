"""How much of a document its most frequent run of words takes up."""

from tsuzuri.signals.family import Family, Reading, ratio

_WIDTHS = (2, 3, 4)


def _measure(reading: Reading) -> dict[str, float]:
    import numpy as np

    from tsuzuri.text.arrays import longest_run, window_hashes
    from tsuzuri.text.tokens import tokenise

    # Sorting 64-bit hashes is several times quicker than counting tuples, and a collision is as good as impossible.
    words = np.fromiter(map(hash, tokenise(reading.text)), np.int64)
    grams = {n: np.sort(window_hashes(words, n)) for n in _WIDTHS}
    return {f"top_{n}gram": ratio(longest_run(hashes), len(hashes)) for n, hashes in grams.items()}


FAMILY = Family(
    on="document",
    signals={f"top_{n}gram": f"Share of the most frequent word {n}-gram" for n in _WIDTHS},
    prepare=lambda _: _measure,
    libraries=("fugashi", "unidic-lite"),
    on_demand=True,
)
