import gzip
import random

import pytest

from tests.archives import members, record
from tests.warc import test_reader
from tests.warc.captures import ENGLISH, capture, foreign, is_sampled
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.hint_counts import STEP, TALLY, hint_loss
from tsuzuri.core.ledger import Ledger
from tsuzuri.warc import members as members_module
from tsuzuri.warc import reader

JAPANESE = "<html><body><p>きょうは天気がよいので、公園まで歩きました。</p></body></html>"
INFO = [record("warcinfo", b"x", url=None)]
URL = "http://a.example/"


def read(data, hints=True):
    return test_reader.read(data, hints=hints)


def skipped(ledger):
    return ledger.step("documents", STEP).rejected


def crawl(pages, japanese_every, misjudged_every=None):
    records = list(INFO)
    for number in range(pages):
        turn, rest = divmod(number, japanese_every)
        misjudged = misjudged_every and turn % misjudged_every == 0
        content = (ENGLISH, ["en"]) if rest else (JAPANESE, ["zh"] if misjudged else ["en", "ja"])
        records += capture(f"{URL}{number}", *content)
    return members(records)


@pytest.mark.parametrize("with_request", [True, False])
@pytest.mark.parametrize(
    ("url", "options", "is_read"),
    [
        (URL, {}, False),
        (URL, {"languages": ["jv"]}, False),
        ("http://jp-trip.example/a.jp/", {}, False),
        (URL, {"headers": ["Set-Cookie: " + "x" * 9000, "Content-Type: text/html"]}, False),
        (URL, {"languages": None}, True),
        (URL, {"languages": []}, True),
        (URL, {"reliable": False}, True),
        (URL, {"languages": ["en", "zh", "ja"]}, True),
        *((URL, {"charset": name}, True) for name in ("Shift_JIS", "EUC-JP", "windows-31j", "ISO-2022-JP")),
        (URL, {"headers": ["Set-Cookie: " + "x" * 9000, "content-type: text/html; Charset=x-sjis"]}, True),
        *((url, {}, True) for url in ("http://a.co.JP:80/", "http://a.jp", "https://ja.a.example/", "http://a.tokyo/")),
    ],
)
def test_only_a_reliable_foreign_guess_with_no_sign_of_japanese_skips(url, options, is_read, with_request):
    pages, ledger = read(members(INFO + capture(url, JAPANESE, **options)[not with_request :]))
    assert (len(pages), skipped(ledger)) == (is_read, not is_read)


def test_a_guess_for_another_record_is_not_used():
    pages, _ = read(members(INFO + capture(URL, JAPANESE)[:2] + capture(URL + "other")[2:]))
    assert len(pages) == 1


def test_true_guesses_give_the_same_pages_and_every_record_is_counted(monkeypatch):
    monkeypatch.setattr(members_module, "READ_BYTES", 999)
    data = crawl(1000, 20)
    (pages, ledger), (all_pages, full) = read(data), read(data, hints=False)
    assert pages == all_pages
    assert len(pages) == 50
    assert ledger.step("records", "response") == full.step("records", "response")
    assert ledger.step("documents", STEP).entered == 1000
    assert ledger.step("documents", STEP).kept == ledger.step("documents", "html").entered
    loss = hint_loss(ledger)
    assert (loss.skipped + loss.sampled, loss.estimate, loss.low, loss.distrusted_files) == (950, 0, 0, 0)
    assert 15 < loss.sampled < 50 < loss.high < 200
    assert hint_loss(full) is None


def test_false_guesses_are_found_out_and_what_they_had_skipped_is_read():
    data = crawl(1000, 2, misjudged_every=2)
    (pages, ledger), (all_pages, full) = read(data), read(data, hints=False)
    assert pages == all_pages
    assert ledger.steps == full.steps
    assert hint_loss(ledger)[:5] == (0, ledger.tallies[TALLY]["sampled"], 2, 1, 0)


def test_what_is_lost_before_that_is_estimated(monkeypatch):
    monkeypatch.setattr(reader, "HELD_BYTES", 0)
    total, lost = Ledger(), 0
    for file in range(25):
        japanese = random.Random(file).sample(range(100), 10)
        bodies = (JAPANESE if number in japanese else ENGLISH for number in range(100))
        captures = [each for number, body in enumerate(bodies) for each in capture(f"{URL}{file}/{number}", body)]
        pages, ledger = read(members(INFO + captures))
        total.add(ledger)
        lost += 10 - len(pages)
    loss = hint_loss(total)
    assert 0 < loss.low < lost < loss.high < loss.skipped
    assert lost / 2 < loss.estimate < lost * 2


def test_one_miss_does_not_stop_the_trust():
    sampled = next(filter(is_sampled, (f"{URL}{number}" for number in range(999))))
    _, ledger = read(members(INFO + capture(sampled, JAPANESE) + foreign(100)))
    assert (hint_loss(ledger).missed, hint_loss(ledger).distrusted_files, skipped(ledger) > 90) == (1, 0, True)


@pytest.mark.parametrize(
    "body",
    ["<title>ドラマ</title><p>" + "这是一个中文网页。" * 50, f"<title>ネコ</title><!-- {JAPANESE} -->{ENGLISH * 2}"],
    ids=["quoted", "commented out"],
)
def test_a_foreign_page_with_some_kana_is_no_miss(body):
    _, ledger = read(members(INFO + [each for number in range(200) for each in capture(f"{URL}{number}", body)]))
    assert hint_loss(ledger).sampled > hint_loss(ledger).missed == 0


def test_an_archive_inside_a_payload_misleads_nothing():
    outer = capture(URL, members(capture(URL)[2:] + capture(URL + "inner", JAPANESE, ["ja"])))
    data = members(INFO + outer[:1]) + gzip.compress(outer[1], 0) + members(outer[2:] + foreign(3))
    pages, ledger = read(data)
    assert pages == read(data, hints=False)[0]
    assert ledger.step("records", "response").entered == 13
    assert skipped(ledger) == 3


def test_common_crawls_own_records_are_understood(web_sample):
    data = next(web_sample.glob("warc/*_5cb22a7a.warc.gz")).read_bytes()
    (pages, ledger), (all_pages, full) = read(data), read(data, hints=False)
    assert (pages, ledger.steps["records"], skipped(ledger)) == (all_pages, full.steps["records"], 14)


def test_no_cut_passes_silently():
    records = INFO + foreign(2)
    data = members(records)
    assert skipped(read(data)[1]) == 2
    for length in set(range(len(data))) - {len(members(records[:count])) for count in range(1, len(records))}:
        with pytest.raises(TsuzuriError):
            read(data[:length])


def test_a_hole_from_one_skipped_page_into_another_is_noticed():
    first, second = capture(URL), capture(URL + "longer", ENGLISH * 2)
    data = members(INFO + first[:2])[:-20] + members(second[:2])[-20:] + members(first[2:] + foreign(2))
    with pytest.raises(TsuzuriError):
        read(data)
