"""Whether a document holds the text of a benchmark's item."""

from tsuzuri.signals.family import Family, Measure, Reading, Setup


def _prepare(setup: Setup) -> Measure:
    from tsuzuri.storage.benchmark_files import read_items
    from tsuzuri.text.item_index import ItemIndex

    index = ItemIndex(read_items(setup.benchmarks))

    def measure(reading: Reading) -> dict[str, float]:
        # The title and the alt texts are exported too.
        alt_texts = (segment["text"] for segment in reading.document["segments"] or [] if segment["url"])
        if item := index.find("".join([reading.text, reading.document["title"], *alt_texts])):
            reading.evidence["contaminated"] = item
        return {"contaminated": item is not None}

    return measure


FAMILY = Family(
    on="document",
    reads_captions=True,
    signals={"contaminated": "1 when the document shares a run of text with an item in `decontaminate`, else 0"},
    prepare=_prepare,
    libraries=("stringzilla",),
    revision=2,
    on_demand=True,
)
