"""From a WARC or WET file to its pages that hold kana, with every other record counted."""

import re
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from io import BytesIO

from fastwarc.warc import WarcRecord, WarcRecordType

from tsuzuri.core import hint_counts
from tsuzuri.core.captures import UNCHECKED, Page, header_map
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.core.ledger import Ledger, Step
from tsuzuri.warc.bodies import decoded_body
from tsuzuri.warc.framing import MAX_HEADER_BYTES, Framing, Rest
from tsuzuri.warc.hints import LanguageHints
from tsuzuri.warc.kana import page_with_kana
from tsuzuri.warc.members import DamagedArchive, Inflater, Packed, Piece, Readable
from tsuzuri.warc.stray_kana import has_only_stray_kana
from tsuzuri.warc.truncation import is_cut

HTML_TYPES = ("text/html", "application/xhtml+xml")
HELD_BYTES = 64 << 20
"""How far back skipped pages can still be read, when the language guesses turn out to be wrong."""
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def start_steps(ledger: Ledger) -> tuple[Step, Step, Step, Step]:
    """The steps of reading, in their order."""
    step = ledger.step
    return (
        step("records", "response"),
        step("documents", hint_counts.STEP),
        step("documents", "html"),
        step("documents", "kana"),
    )


class WarcReader:
    """Reads one file, as far as it can be read. Faults in the file are counted, and listed in `damage`."""

    def __init__(
        self,
        stream: Readable,
        name: str,
        ledger: Ledger,
        *,
        max_page_bytes: int,
        language_hints: bool = False,
    ) -> None:
        self.name = name
        self.damage: list[str] = []
        self._max_page_bytes = max_page_bytes
        self._ledger = ledger
        self._records, self._hinted, self._html, self._kana = start_steps(ledger)
        self._kinds: set[str] = set()
        self._hints = LanguageHints(ledger) if language_hints else None
        self.inflater = Inflater(stream, self._on_damage)

    def pages(self) -> Iterator[Page]:
        for item in _held_back(self._pages_and_skipped()):
            if not isinstance(item, Packed):
                yield item
            elif self._hints and self._hints.trusted:
                self._records.kept += 1
                self._hinted.rejected += 1
            else:
                yield from self._read_after_all(item)

    def _pages_and_skipped(self) -> Iterator[Page | Packed]:
        hints = self._hints
        try:
            self._check_signature()
            for item in Framing(self.inflater, self._read, hints.skim if hints else None):
                if isinstance(item, Packed):
                    self._kinds.add("response")
                    yield item
                    continue
                page, place = item
                page["warc_offset"], page["warc_length"] = place or (None, None)
                if hints:
                    hints.check_against(page)
                yield page
            self._check_kinds()
        except DamagedArchive as damage:
            if not self.inflater.cut_short:  # That has been counted, and this is its consequence.
                self._on_damage(damage)

    def _read_after_all(self, member: Packed) -> Iterator[Page]:
        try:
            for item in Framing(Inflater(BytesIO(member.data), self._on_damage, member.offset), self._read):
                if not isinstance(item, Packed):
                    item[0]["warc_offset"], item[0]["warc_length"] = member.offset, len(member.data)
                    yield item[0]
        except DamagedArchive as damage:
            self._on_damage(damage)

    def _on_damage(self, damage: DamagedArchive) -> None:
        self._records.error_reasons["damaged_archive"] += 1
        self.damage.append(str(damage))

    def _check_signature(self) -> None:
        start = self.inflater.peek(64).lstrip()
        if not start:
            raise DamagedArchive("the file is empty: no WARC record", 0)
        if start.startswith(b"filedesc:"):
            raise DamagedArchive("this is an ARC file (`warcio recompress` converts it): no WARC record", 0)
        if not start.startswith(b"WARC/"):
            raise DamagedArchive("this is not a WARC file (plain or gzip): no WARC record", 0)

    def _check_kinds(self) -> None:
        if "WAT" in self._kinds and not self._kinds & {"response", "text"}:
            raise DamagedArchive("this is a WAT file, which holds no pages (use the WARC file): no response", 0)

    def _read(self, record: WarcRecord, rest: Rest) -> Page | None:
        kind = _kind(record)
        # Text that follows responses is what a crawler made of those.
        if kind != "response" and (kind != "text" or "response" in self._kinds):
            rest(0)
            self._kinds.add(kind)
            self._records.rejected += 1
            return None
        url, is_page, problem = _target(record), False, None
        try:
            with blamed_on(url):
                is_page = kind == "text" or _is_html(record, url)
        except ItemError as error:
            problem = error.reason
        body = rest(self._max_page_bytes if is_page else 0)
        self._kinds.add(kind)
        self._records.kept += 1
        self._hinted.kept += 1
        if problem:
            self._html.error_reasons[problem] += 1
        elif is_page:
            self._html.kept += 1
            return self._page(record, url, body, is_text=kind == "text")
        else:
            self._html.rejected += 1
        return None

    def _page(self, record: WarcRecord, url: str, body: Piece | None, is_text: bool) -> Page | None:
        """None if it holds no kana. One that cannot be read has an `error`, so that its URL gets a verdict."""
        try:
            with blamed_on(url):
                if body is None:
                    raise ItemError("too_large")
                plain = body if is_text else decoded_body(body, _codings(record), self._max_page_bytes)
                if not (decoded := page_with_kana(plain)):
                    self._kana.rejected += 1
                    return None
                content, encoding = decoded
                page = self._without_content(record, url)
                page["encoding"] = encoding
                page["truncated"] |= is_cut(body, page["headers"].get("content-length", ""))
                utf8 = plain if encoding == "UTF-8" else content.encode(errors="replace")
                if not has_only_stray_kana(utf8, len(content)):
                    page["text" if is_text else "html"] = content.strip("\r\n") if is_text else content
        except ItemError as error:
            self._kana.error_reasons[error.reason] += 1
            return {**self._without_content(record, url), "error": error.reason}
        self._kana.kept += 1
        self._ledger.tally("encodings", encoding)
        if page["text"]:
            self._ledger.tally(UNCHECKED, "texts")
        return page

    def _without_content(self, record: WarcRecord, url: str) -> Page:
        date = record.headers.get("WARC-Date")
        return {
            "doc_id": _document_id(record.record_id or f"{url} {date}"),
            "url": url,
            "date": date,
            "warc_filename": self.name,
            "warc_offset": None,
            "warc_length": None,
            "encoding": None,
            "headers": header_map(record.http_headers.items()) if record.is_http_parsed else {},
            "truncated": "WARC-Truncated" in record.headers,
            "html": None,
            "text": None,
            "error": None,
        }


def _held_back(items: Iterable[Page | Packed]) -> Iterator[Page | Packed]:
    """The same items in the same order, but a skipped member only once `HELD_BYTES` more have been read."""
    held: deque[tuple[int, Page | Packed]] = deque()
    offset = html_bytes = 0
    for item in items:
        if isinstance(item, Packed):
            offset = item.offset
        else:
            offset, html_bytes = item["warc_offset"] or offset, html_bytes + 500 + 2 * len(item["html"] or "")
        held.append((offset + html_bytes, item))
        while held and (not isinstance(held[0][1], Packed) or held[0][0] + HELD_BYTES < offset + html_bytes):
            yield held.popleft()[1]
    yield from (item for _, item in held)


def _target(record: WarcRecord) -> str:
    # wget, following WARC 1.0's grammar, puts the URI in angle brackets.
    return (record.headers.get("WARC-Target-URI") or "").strip().removeprefix("<").removesuffix(">")


def _is_html(record: WarcRecord, url: str) -> bool:
    if not url:
        raise ItemError("no_url")
    if not url.lower().startswith(("http:", "https:")):
        return False
    record.is_http = True
    try:
        record.parse_http(auto_decode="none", max_header_len=MAX_HEADER_BYTES, quirks_mode=True)
    except OSError:
        raise ItemError("damaged_http_header") from None
    if (status := record.http_headers.status_code) is None:
        raise ItemError("damaged_http_header")
    declared = record.http_headers.get("Content-Type") or record.headers.get("WARC-Identified-Payload-Type") or ""
    return status == 200 and declared.strip().lower().startswith(HTML_TYPES)


def _codings(record: WarcRecord) -> list[str]:
    headers = record.http_headers
    declared = (*headers.get_multiple("Content-Encoding"), *headers.get_multiple("Transfer-Encoding"))
    return [coding.strip().lower() for value in declared for coding in value.split(",")]


def _kind(record: WarcRecord) -> str:
    kind = record.record_type
    if kind == WarcRecordType.response:
        return "response"
    content_type = record.headers.get("Content-Type") or ""
    if kind == WarcRecordType.conversion and content_type.lower().startswith("text/plain"):
        return "text"
    return "WAT" if kind == WarcRecordType.metadata and content_type == "application/json" else "other"


def _document_id(record_id: str) -> str:
    """Always a UUID, since it becomes a file name inside tar shards."""
    found = _UUID.search(record_id.lower())
    return found[0] if found else str(uuid.uuid5(uuid.NAMESPACE_URL, record_id))
