"""Whether a text can do without its captions, which leave with their pictures."""

from tsuzuri.signals.family import Family

FLAGS = Family(
    on="flag",
    signals={"mostly_captions": "1 when the text fails a rule on its length without its captions, else 0"},
)
