"""The `public_text` export: the text corpus without its text, and all that `regenerate` needs to get it back."""

from collections.abc import Iterable

from tsuzuri.core.final_documents import FinalDocument
from tsuzuri.exports.export import Export, Target
from tsuzuri.exports.formats import public
from tsuzuri.exports.interleaving import text_of
from tsuzuri.exports.writing import write_jsonl


class PublicText(public.PublicDocument):
    perplexity: float | None


def record(document: FinalDocument, replay: public.Settings) -> PublicText:
    text = text_of(document["segments"], replay["text_format"])
    described = public.describing(document, document["url"], text, [], replay)
    return {**described, "topic": document["topic"], "copies": document["copies"], "perplexity": document["perplexity"]}


def write(target: Target[public.Settings], documents: Iterable[FinalDocument]) -> None:
    write_jsonl(target, target.records(documents, lambda document: record(document, target.settings)))


EXPORT = Export(
    file="public/text/{source}_{number}.jsonl.gz",
    takes="text",
    record=PublicText,
    settings=lambda release: public.settings(release, "text"),
    write=write,
    card=public.card,
)
