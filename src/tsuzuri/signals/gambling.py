"""Promotion of gambling for money online. News, travel and games mention casinos too, but sell nothing."""

import tomllib
from collections import Counter
from pathlib import Path

from tsuzuri.signals.family import Family, Measure, Reading, Setup

_ENOUGH_MENTIONS = 2
_ENOUGH_DENSITY = 3 / 1000
_ENOUGH_LURES = 4
_LURES_IN_AN_OFFER = 2


def _prepare(_: Setup) -> Measure:
    from tsuzuri.text.normalisation import folded
    from tsuzuri.text.terms import TermFinder, commonest

    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    topic_finder = TermFinder([*lists["online"], *lists["offers"], *lists["games"]])
    tone_finder = TermFinder([*lists["money"], *lists["lures"], *lists["reporting"]])

    def measure(reading: Reading) -> dict[str, float]:
        text = f"{folded(reading.document['title'])}\n{reading.folded}"
        topic = Counter(term for term, _, _ in topic_finder.find(text))
        if not topic:
            return {"gambling_score": 0}
        found = topic + Counter(term for term, _, _ in tone_finder.find(text))
        uses = {name: sum(found[term] for term in terms) for name, terms in lists.items()}
        kinds = {name: len(found.keys() & terms) for name, terms in lists.items()}
        # A casino that takes deposits is an online one, whatever it is called.
        mentions = uses["online"] + uses["offers"] + min(found["カジノ"] + found["casino"], uses["money"])
        selling = kinds["money"] + kinds["lures"] + _LURES_IN_AN_OFFER * kinds["offers"] - kinds["reporting"]
        density = topic.total() / len(text)
        score = min(mentions / _ENOUGH_MENTIONS, density / _ENOUGH_DENSITY, max(selling, 0) / _ENOUGH_LURES)
        if score:
            reading.evidence["gambling_score"] = commonest(topic)
        return {"gambling_score": score}

    return measure


FAMILY = Family(
    on="document",
    signals={
        "gambling_score": "Online gambling with offers and praise, less the words of news; 1 or more marks promotion"
    },
    prepare=_prepare,
    reads_captions=True,
)
