"""The share of HojiChar's special characters, as its own filter counts them."""

from tsuzuri.signals.family import Family, Measure, Setup, ratio


def _prepare(_: Setup) -> Measure:
    from hojichar.filters.document_filters import DiscardTooManySpecialToken

    is_special = DiscardTooManySpecialToken().special_characters.__contains__
    return lambda reading: {"special_share": ratio(sum(map(is_special, reading.text)), len(reading.text))}


FAMILY = Family(
    on="document",
    signals={"special_share": "Share of punctuation, white space, symbols and emoji"},
    prepare=_prepare,
    libraries=("hojichar", "emoji"),
    on_demand=True,
)
