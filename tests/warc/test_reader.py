import gzip
import io
import random
import re
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st
from warcio import ArchiveIterator

from tests.archives import members, record, response
from tests.conftest import folder_from_environment
from tsuzuri.core.captures import UNCHECKED
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.ledger import Ledger
from tsuzuri.warc import members as members_module
from tsuzuri.warc import reader as reader_module
from tsuzuri.warc.reader import WarcReader

PAGE = "<html><body><p>こんにちは、世界。</p></body></html>"
BODY = PAGE.encode()
THREE = [response(f"http://a.example/{number}", PAGE * (number + 1)) for number in range(3)]


def read(data, salvage=False, limit=1 << 20, hints=False):
    """Unless `salvage` is set, the file's first fault is raised."""
    ledger = Ledger()
    reader = WarcReader(io.BytesIO(data), "x.warc", ledger, max_page_bytes=limit, language_hints=hints)
    pages = list(reader.pages())
    if reader.damage and not salvage:
        raise TsuzuriError(f"x.warc: {reader.damage[0]}")
    return pages, ledger


def chunked(body):
    pieces = [body[start : start + 7] for start in range(0, len(body), 7)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


@pytest.mark.parametrize("pack", [members, b"".join])
def test_offset_and_length_give_back_the_record(pack):
    data = pack([record("warcinfo", b"x", url=None), THREE[0], record("metadata", b"y"), *THREE[1:]])
    pages, _ = read(data)
    slices = [data[page["warc_offset"] :][: page["warc_length"]] for page in pages]
    assert slices == [pack([each]) for each in THREE]


def test_a_file_gzipped_as_a_whole_gives_its_pages_without_offsets():
    pages, _ = read(gzip.compress(b"".join(THREE)))
    assert [(page["html"], page["warc_offset"]) for page in pages] == [(PAGE * n, None) for n in (1, 2, 3)]


def test_a_file_whose_layout_changes_midway():
    parts = [members(THREE[:1]), gzip.compress(THREE[1] + record("metadata", b"x")), members(THREE[2:])]
    pages, _ = read(b"".join(parts))
    places = [(0, len(parts[0])), (None, None), (len(parts[0] + parts[1]), len(parts[2]))]
    assert [(page["warc_offset"], page["warc_length"]) for page in pages] == places


@pytest.mark.parametrize("pack", [members, b"".join])
def test_http_headers_with_bare_line_feeds(pack):
    pages, _ = read(pack([record("response", b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n" + BODY + b"\r\n\r\n!")]))
    assert [page["html"] for page in pages] == [PAGE + "\r\n\r\n!"]


@pytest.mark.parametrize("pack", [members, b"".join])
def test_what_browsertrix_and_heritrix_write(pack):
    def http(status_line):
        return f"{status_line}\r\ncontent-type: text/html;charset=UTF-8\r\n\r\n".encode() + BODY

    pages, ledger = read(
        pack(
            [
                record("resource", b"{}", "urn:pageinfo:http://a.example/", "1.1", Content_Type="application/json"),
                record("response", http("HTTP/2 200"), "http://a.example/h2", "1.1", "2024-03-01T00:00:00.123Z"),
                record("response", http("HTTP/1.1 200 "), "http://a.example/no-reason", "1.1"),
                record("revisit", b"", "http://a.example/h2"),
                record("response", b"20240301\na.example. 60 IN A 192.0.2.1", "dns:a.example", Content_Type="text/dns"),
                record("metadata", b"outlink: http://b.example/ L a/@href"),
            ]
        )
    )
    assert [(page["url"], page["html"]) for page in pages] == [
        ("http://a.example/h2", PAGE),
        ("http://a.example/no-reason", PAGE),
    ]
    assert not any(step.errors for steps in ledger.steps.values() for step in steps.values())


def test_members_that_are_huge_or_hold_the_gzip_magic(monkeypatch):
    monkeypatch.setattr(members_module, "LARGEST_WHOLE_MEMBER", 10_000)
    monkeypatch.setattr(members_module, "READ_BYTES", 999)
    magic = response("http://a.example/magic", BODY + b"<!-- \x1f\x8b\x08 -->" + BODY * 3)
    huge = response("http://a.example/huge", BODY + random.Random(0).randbytes(50_000).hex().encode())
    parts = [gzip.compress(magic, 0), gzip.compress(huge), gzip.compress(THREE[0])]
    pages, _ = read(b"".join(parts) + bytes(512))
    assert [page["warc_length"] for page in pages] == [len(part) for part in parts]


def test_every_record_is_counted():
    _, ledger = read(
        members(
            [
                record("request", b"GET / HTTP/1.1\r\n\r\n"),
                response("http://a.example/ja", PAGE, version="1.1"),
                response("<http://a.example/xhtml>", PAGE, ["content-type: Application/XHTML+XML; charset=utf-8"]),
                response("http://a.example/en", "<p>Hello</p>"),
                response("http://a.example/404", PAGE, status="404 Not Found"),
                response("http://a.example/pdf", PAGE, ["Content-Type: application/pdf"]),
                record("response", b"20240301\r\na.example. 60 IN A 192.0.2.1", "dns:a.example"),
                record("response", b"\x00\x01 no HTTP here"),
                response(None, PAGE),
                response("http://a.example/last", PAGE),
            ]
        )
    )
    steps = [ledger.step("records", "response"), ledger.step("documents", "html"), ledger.step("documents", "kana")]
    assert [(step.entered, step.rejected, step.errors, step.kept) for step in steps] == [
        (10, 1, 0, 9),
        (9, 3, 2, 4),
        (4, 1, 0, 3),
    ]


@pytest.mark.parametrize(
    ("headers", "body"),
    [
        (["Transfer-Encoding: chunked"], chunked(BODY)),
        (["Content-Encoding: gzip"], gzip.compress(BODY)),
        (["Content-Encoding: br"], brotli.compress(BODY)),
        (["Content-Encoding: deflate"], zlib.compress(BODY)),
        (["Content-Encoding: deflate"], zlib.compress(BODY, wbits=-15)),
        (["content-encoding: GZIP", "transfer-encoding: Chunked"], chunked(gzip.compress(BODY))),
        (["Transfer-Encoding: chunked", "Content-Encoding: gzip"], gzip.compress(BODY)),
        *(
            ([header], BODY)
            for header in ("Transfer-Encoding: chunked", "Content-Encoding: gzip", "Content-Encoding: br")
        ),
        *(([f"Content-Encoding: {coding}"], BODY) for coding in ("deflate", "zstd", "identity", "utf-8")),
    ],
)
def test_coded_bodies_and_false_claims_give_the_plain_page(headers, body):
    pages, _ = read(members([response("http://a.example/", body, ["Content-Type: text/html", *headers])]))
    assert [page["html"] for page in pages] == [PAGE]


@pytest.mark.parametrize(
    ("header", "body", "error"),
    [
        ("X: y", BODY * 100, "too_large"),
        ("Content-Encoding: gzip", gzip.compress(BODY * 10_000), "too_large"),
        ("Content-Encoding: br", brotli.compress(BODY * 10_000), "too_large"),
        ("Content-Encoding: gzip", gzip.compress(BODY)[:10] + b"\xff" * 50, "damaged_body"),
    ],
)
def test_a_bad_body_is_an_error_and_the_file_goes_on(header, body, error):
    bad = response("http://a.example/bad", body, ["Content-Type: text/html", header])
    pages, ledger = read(members([bad, THREE[0]]), limit=4000)
    assert [(page["error"], page["html"]) for page in pages] == [(error, None), (None, PAGE)]
    assert ledger.step("documents", "kana").error_reasons == {error: 1}


@pytest.mark.parametrize("pack", [members, b"".join])
def test_no_cut_passes_silently(pack):
    data = pack(THREE)
    ends = [len(pack(THREE[:count])) for count in (1, 2, 3)]
    # The blank lines that close a plain record hold nothing.
    harmless = {end - back for end in ends for back in range(1 if pack is members else 5)}
    for length in set(range(len(data))) - harmless:
        with pytest.raises(TsuzuriError, match=r"x\.warc: .* at offset \d+"):
            read(data[:length])
        pages, ledger = read(data[:length], salvage=True)
        assert ledger.step("records", "response").errors >= 1
        assert [page["html"] for page in pages] == [PAGE * (number + 1) for number in range(len(pages))]
        assert len(pages) >= sum(end <= length for end in ends)


@given(st.integers(0, len(members(THREE)) - 1), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_changes_nothing(position, flip):
    data = bytearray(members(THREE))
    data[position] ^= flip
    try:
        pages, _ = read(bytes(data))
    except TsuzuriError:
        return
    assert [page["html"] for page in pages] == [PAGE, PAGE * 2, PAGE * 3]


def test_a_corrupt_member_is_named_by_its_offset_and_salvage_goes_on_behind_it():
    offset = len(members(THREE[:1]))
    data = bytearray(members(THREE))
    data[offset + 40] ^= 0xFF
    with pytest.raises(TsuzuriError, match=f"corrupt in the member at offset {offset}"):
        read(bytes(data))
    pages, ledger = read(bytes(data), salvage=True)
    assert [page["url"] for page in pages] == ["http://a.example/0", "http://a.example/2"]
    assert ledger.step("records", "response").errors == 1


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (members([record("response", b"").replace(b"Length: 0", b"Length: " + b"9" * 5000)]), "Content-Length"),
        (gzip.compress(b""), "empty"),
        (b"<html>403 Forbidden</html>", "not a WARC"),
        (gzip.compress(b"crawl-data/CC-MAIN-2024-10/a.warc.gz\n"), "not a WARC"),
        (b"filedesc://a.arc 0.0.0.0 20240301 text/plain 76\n", "ARC file"),
        (members([record("metadata", b"{}", Content_Type="application/json")]), "WAT file"),
    ],
)
def test_other_files_are_refused_by_name(data, words):
    with pytest.raises(TsuzuriError, match=words):
        read(data)


@pytest.mark.parametrize("pack", [members, b"".join])
def test_a_wet_file_gives_its_texts_with_kana(pack):
    texts = ["題\n\n本文は <b> と &amp; を含みます。\n", "English only", "这是中文。"]
    records = [record("conversion", text.encode(), f"http://a.example/{n}") for n, text in enumerate(texts)]
    (page,), ledger = read(pack([record("warcinfo", b"x", url=None), *records]), hints=True)
    assert (page["url"], page["text"], page["html"]) == ("http://a.example/0", texts[0].strip(), None)
    assert (ledger.step("documents", "kana").entered, ledger.tallies[UNCHECKED]) == (3, {"texts": 1})
    assert [page["html"] for page in read(pack([THREE[0], records[0]]))[0]] == [PAGE]


@pytest.mark.parametrize(("broken", "step"), [("_is_html", "html"), ("page_with_kana", "kana")])
def test_a_bug_that_one_record_brings_out_is_that_records_error(monkeypatch, capsys, broken, step):
    sound, calls = getattr(reader_module, broken), iter([1, 0, 1])
    monkeypatch.setattr(reader_module, broken, lambda *given: 1 / next(calls) and sound(*given))
    pages, ledger = read(members(THREE))
    assert [page["html"] for page in pages if not page["error"]] == [PAGE, PAGE * 3]
    assert ledger.step("documents", step).error_reasons == {"unexpected": 1}
    assert re.search(r"(?s)http://a.example/1.*Traceback.*ZeroDivisionError", capsys.readouterr().err)


@pytest.mark.parametrize("hints", [False, True])
def test_real_common_crawl_files_are_read_whole(hints):
    ledger = Ledger()
    for path in folder_from_environment("TSUZURI_CRAWL_TEXTS").glob("warc/*.warc.gz"):
        ledger.add(read(path.read_bytes(), limit=8 << 20, hints=hints)[1])
    assert ledger.step("records", "response").kept == 17
    assert not any(step.errors for steps in ledger.steps.values() for step in steps.values())


def test_real_files_give_warcios_count_or_a_refusal(web_sample, web_manifest):
    refused = []
    for entry in (entry for entry in web_manifest if entry["kind"] == "warc"):
        data = (web_sample / entry["file"]).read_bytes()
        try:
            _, ledger = read(data, limit=8 << 20)
        except TsuzuriError:
            refused.append(entry["file"])
            continue
        if ".wet" in entry["file"]:
            continue
        if any(key.startswith("warcio_error") for key in entry["warcio_counts"]):
            continue  # Several records in one gzip member, which warcio cannot read.
        heads = [each.http_headers for each in ArchiveIterator(io.BytesIO(data)) if each.rec_type == "response"]
        expected = sum(
            bool(head and head.get_statuscode() == "200" and "html" in head.get("Content-Type", "")) for head in heads
        )
        assert ledger.step("documents", "html").kept == expected, entry["file"]
    assert all(any(mark in name for mark in (".arc", ".wat", "example-trunc", "clipped")) for name in refused)
    assert len(refused) == 8
