"""From a WARC file to its pages that hold kana, with every other record counted."""

import re
import uuid
from collections import deque
from collections.abc import Iterable, Iterator
from io import BytesIO

from fastwarc.warc import WarcRecord, WarcRecordType

from tsuzuri.core import hint_counts
from tsuzuri.core.captures import Page
from tsuzuri.core.errors import ItemError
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
        if "response" not in self._kinds and (derived := max(self._kinds & {"WET", "WAT"}, default=None)):
            raise DamagedArchive(f"this is a {derived} file, which holds no HTML (use the WARC file): no response", 0)

    def _read(self, record: WarcRecord, rest: Rest) -> Page | None:
        is_response = record.record_type == WarcRecordType.response
        is_html = problem = None
        if is_response:
            try:
                is_html = _is_html(record)
            except ItemError as error:
                problem = error.reason
        body = rest(self._max_page_bytes if is_html else 0)
        if is_response or "response" not in self._kinds:
            self._kinds.add(_kind(record))
        if not is_response:
            self._records.rejected += 1
            return None
        self._records.kept += 1
        self._hinted.kept += 1
        if problem:
            self._html.error_reasons[problem] += 1
        elif is_html:
            self._html.kept += 1
            return self._page(record, body)
        else:
            self._html.rejected += 1
        return None

    def _page(self, record: WarcRecord, body: Piece | None) -> Page | None:
        """A page that could not be read is passed on with its `error`, so that its URL gets a verdict."""
        html = encoding = problem = None
        headers = record.http_headers
        try:
            if body is None:
                raise ItemError("too_large")
            declared = (*headers.get_multiple("Content-Encoding"), *headers.get_multiple("Transfer-Encoding"))
            codings = [coding.strip().lower() for value in declared for coding in value.split(",")]
            plain = decoded_body(body, codings, self._max_page_bytes)
            if not (decoded := page_with_kana(plain)):
                self._kana.rejected += 1
                return None
            html, encoding = decoded
            if has_only_stray_kana(plain if encoding == "UTF-8" else html.encode(errors="replace"), len(html)):
                html = None
            self._kana.kept += 1
            self._ledger.tally("encodings", encoding)
        except ItemError as error:
            problem = error.reason
            self._kana.error_reasons[problem] += 1
        url, date = _target(record), record.headers.get("WARC-Date")
        return {
            "doc_id": _document_id(record.record_id or f"{url} {date}"),
            "url": url,
            "date": date,
            "warc_filename": self.name,
            "warc_offset": None,
            "warc_length": None,
            "encoding": encoding,
            "x_robots_tag": "\n".join(headers.get_multiple("X-Robots-Tag")) or None,
            "tdm_reserved": any(
                value.strip() == "1" for line in headers.get_multiple("tdm-reservation") for value in line.split(",")
            ),
            "truncated": "WARC-Truncated" in record.headers or is_cut(body or b"", headers.get("Content-Length") or ""),
            "html": html,
            "error": problem,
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


def _is_html(record: WarcRecord) -> bool:
    if not (url := _target(record)):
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


def _kind(record: WarcRecord) -> str:
    kind = record.record_type
    if kind == WarcRecordType.response:
        return "response"
    if kind == WarcRecordType.conversion:
        return "WET"
    is_wat = kind == WarcRecordType.metadata and record.headers.get("Content-Type") == "application/json"
    return "WAT" if is_wat else "other"


def _document_id(record_id: str) -> str:
    """Always a UUID, since it becomes a file name inside tar shards."""
    found = _UUID.search(record_id.lower())
    return found[0] if found else str(uuid.uuid5(uuid.NAMESPACE_URL, record_id))
