"""From a page to its record's text, by the steps that the workflow took. These run in worker processes."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

from tsuzuri import __version__
from tsuzuri.config.settings import Limits
from tsuzuri.core import urls
from tsuzuri.core.captures import Page, record_id
from tsuzuri.core.documents import Segment, captions, image_urls, plain_text, text_segment
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.ledger import Ledger
from tsuzuri.exports.formats import momiji, public
from tsuzuri.exports.interleaving import interleave, text_of
from tsuzuri.exports.pair_texts import texts_of
from tsuzuri.exports.writing import Record
from tsuzuri.extraction.page import parse_page
from tsuzuri.extraction.time_limit import time_limit
from tsuzuri.judging.exported_forms import sentences_of
from tsuzuri.regeneration.outcome import Outcome
from tsuzuri.regeneration.public_records import Entry, Replay
from tsuzuri.text import editing
from tsuzuri.text.masking import mask_paragraphs
from tsuzuri.text.private.contacts import mask_emails_and_phones
from tsuzuri.warc.kana import decode_page
from tsuzuri.warc.members import Readable
from tsuzuri.warc.reader import WarcReader

_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def pages_in(warc: Readable, limits: Limits) -> Iterator[Page]:
    return WarcReader(warc, "", Ledger(), max_page_bytes=limits.page_bytes).pages()


def from_warc_record(entry: Entry, data: bytes, limits: Limits) -> Outcome:
    page = next(pages_in(BytesIO(data), limits), None)
    if page is None or page["doc_id"] != record_id(str(entry.record.doc_id)):
        return Outcome("failed", f"{entry.record.warc_filename} has other bytes at the record's offset")
    return from_page(entry, page, limits)


def from_page(entry: Entry, page: Page, limits: Limits) -> Outcome:
    if page["text"] is not None:
        return _rebuild(entry, [text_segment(page["text"])], "", is_live=False)
    if page["html"] is None:
        return Outcome("failed", str(page["error"]))
    return _from_html(entry, page["html"], page["url"], limits, is_live=False, truncated=page["truncated"])


def from_live_page(entry: Entry, body: bytes, url: str, limits: Limits) -> Outcome:
    return _from_html(entry, decode_page(body)[0], url, limits, is_live=True)


def _from_html(entry: Entry, html: str, url: str, limits: Limits, is_live: bool, truncated: bool = False) -> Outcome:
    replay = entry.record.replay or Replay()
    try:
        with blamed_on(url):
            with time_limit(limits.page_seconds):
                page = parse_page(html, url, engine=replay.engine, tables=replay.tables, truncated=truncated)
                if is_live and page.opted_out:
                    return Outcome("refused", "opted_out")
                segments = page.segments()
            return _rebuild(entry, segments, page.title, is_live)
    except ItemError as error:
        return Outcome("failed", error.reason)


def _rebuild(entry: Entry, segments: list[Segment], title: str, is_live: bool) -> Outcome:
    record, replay = entry.record, entry.record.replay or Replay()
    advice = "" if is_live else _advice(record.replay)
    listed = _listed_on_page(entry, image_urls(segments))
    segments = editing.without_lines(segments, {int(line, 16) for line in replay.removed_lines})
    segments = editing.with_images(segments, listed, replay.first_use_only, replay.drop_captions)
    segments = editing.masked(segments, partial(_masked, replay))
    (title,) = _masked(replay, [title])
    if replay.population == "pairs":
        text, rebuilt = _pair(entry, segments, listed, title)
    elif not plain_text(segments).strip():
        return Outcome("gone", f"no_text{advice}")
    elif replay.population == "text":
        text, rebuilt = _text_document(entry, text_of(segments, replay.text_format), title)
    else:
        text, rebuilt = _interleaved_document(entry, segments, listed, title)
    if missing := len({image.url for image in record.image_info}) - len(listed):
        return Outcome("changed", f"{missing} of its {missing + len(listed)} images not found{advice}", rebuilt)
    if not record.text_sha256:
        return Outcome("rebuilt", record=rebuilt)
    if public.text_sha256(text) != record.text_sha256:
        return Outcome("changed", f"the text differs{advice}", rebuilt)
    return Outcome("exact", record=rebuilt)


def _masked(replay: Replay, texts: list[str]) -> list[str]:
    if replay.mask_private:
        return mask_paragraphs(texts)
    return list(map(mask_emails_and_phones, texts)) if replay.mask_contacts else texts


def _interleaved_document(
    entry: Entry, segments: list[Segment], listed: dict[str, momiji.ListedImage], title: str
) -> tuple[str, Record]:
    """The text that the record has a hash of, and the record of `momiji`."""
    record, replay = entry.record, entry.record.replay or Replay()
    if not record.replay:
        segments = _without_placeholders(segments, [image.placeholder for image in record.image_info])
    pieces = interleave(segments, sentences_of(segments), replay.text_format, replay.join_broken_lines)
    content = momiji.content(pieces, listed)
    rebuilt = ({"docId": record.doc_id, "url": record.url} if record.replay else entry.written) | content
    if record.replay and "date" in entry.written:
        rebuilt |= {"title": title, "date": entry.written["date"]}
    return content["text"], rebuilt | public.annotations(entry.written if record.replay else {})


def _text_document(entry: Entry, text: str, title: str) -> tuple[str, Record]:
    """The same for `text`."""
    written = entry.written
    head = {"url": written["url"], "content": text, "perplexity": written.get("perplexity"), "id": written["docId"]}
    return text, head | {"title": title, "date": written.get("date")} | public.annotations(written)


def _pair(
    entry: Entry, segments: list[Segment], listed: dict[str, momiji.ListedImage], title: str
) -> tuple[str, Record]:
    """The same for `pairs`, without the picture."""
    written, text = entry.written, ""
    for url in listed:
        alt = next((each["text"] for each in segments if each["url"] == url and each["text"]), "")
        texts = texts_of({"caption": captions(segments).get(url), "alt": alt, "title": title})
        text = texts.get("caption" if written.get("text_source") == "caption" else "alt", "")
    image: Record = next(iter(written["image_info"]), {})
    return text, {
        "key": written.get("key"),
        "url": image.get("url"),
        "page_url": written["url"],
        "doc_id": written["docId"],
        "date": written.get("date"),
        "text": text,
        "text_source": written.get("text_source"),
        "width": image.get("original_width"),
        "height": image.get("original_height"),
        "sha256": written.get("sha256"),
    }


def _advice(replay: Replay | None) -> str:
    if replay is None or replay.version == __version__:
        return ""
    return f"; Tsuzuri {replay.version} wrote this record and gives it exactly"


def _listed_on_page(entry: Entry, shown: list[str]) -> dict[str, momiji.ListedImage]:
    """The record's images by their URL on the page, which may have moved to https or be spelt otherwise."""
    exact, alike = set(shown), {urls.identity(url): url for url in reversed(shown)}
    listed: dict[str, momiji.ListedImage] = {}
    for image in entry.written["image_info"]:
        if url := image["url"] if image["url"] in exact else alike.get(urls.identity(image["url"])):
            listed.setdefault(url, image)
    return listed


def _without_placeholders(segments: list[Segment], placeholders: list[str]) -> list[Segment]:
    """Other people's placeholders can have any form, which the page's own text must not take."""
    text = plain_text(segments)
    for placeholder in filter(text.__contains__, placeholders):
        wide = placeholder.translate(_FULL_WIDTH)
        segments = [{**segment, "text": segment["text"].replace(placeholder, wide)} for segment in segments]
    return segments
