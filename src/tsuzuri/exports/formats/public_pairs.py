"""The `public_pairs` export: the pairs without pictures and texts, and all that `regenerate` needs to get them."""

from collections.abc import Iterable

from tsuzuri.exports.export import Export, Target
from tsuzuri.exports.formats import momiji, public
from tsuzuri.exports.pair_texts import Pair, key_of
from tsuzuri.exports.writing import write_jsonl


class PublicPair(public.PublicRecord):
    """`url` is the page's, as in every public record, and `image_info` lists the one picture."""

    key: str
    text_source: str
    sha256: str


def record(pair: Pair, replay: public.Settings) -> PublicPair:
    use = pair.use
    return {
        **public.describing(use, use["page_url"], pair.text, [momiji.listed_image(1, use)], replay),
        "key": key_of(use["sha256"], pair.text),
        "text_source": pair.source,
        "sha256": use["sha256"],
    }


def write(target: Target[public.Settings], pairs: Iterable[Pair]) -> None:
    write_jsonl(target, target.records(pairs, lambda pair: record(pair, target.settings)))


EXPORT = Export(
    file="public/pairs/{source}_{number}.jsonl.gz",
    takes="pairs",
    record=PublicPair,
    settings=lambda release: public.settings(release, "pairs"),
    write=write,
    card=public.card,
)
