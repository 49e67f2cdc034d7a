"""What a record's headers say of its page: that it was cut, or that its use for mining is reserved."""

import pytest

from tests.archives import members, response
from tests.warc.test_reader import PAGE, read
from tsuzuri.warc.kana import decode_page
from tsuzuri.warc.truncation import CRAWLER_LIMITS, was_cut

HTML = "Content-Type: text/html"
LONG = "<html><body>" + "<p>きょうは朝から雨が降っています。</p>" * 40_000


@pytest.mark.parametrize("pack", [members, b"".join])
@pytest.mark.parametrize(
    ("body", "header", "fields", "truncated", "reserved"),
    [
        (PAGE, "X: y", {}, False, False),
        (PAGE, "X: y", {"WARC_Truncated": "length"}, True, False),
        (PAGE, "X: y", {"warc_truncated": "time"}, True, False),
        (PAGE[:20], "Content-Length: 9999", {}, True, False),
        (PAGE, "Content-Length: 9999", {}, False, False),
        pytest.param(LONG.encode()[: 1 << 20], "X: y", {}, True, False, id="unmarked"),
        (PAGE, "tdm-reservation: 1", {}, False, True),
        (PAGE, "TDM-Reservation: 0, 1", {}, False, True),
        (PAGE, "tdm-reservation: 0", {}, False, False),
    ],
)
def test_marks(pack, body, header, fields, truncated, reserved):
    (page,), _ = read(pack([response("http://a.example/", body, [HTML, header], **fields)]))
    assert (page["truncated"], page["tdm_reserved"]) == (truncated, reserved)


@pytest.mark.parametrize("codec", ["utf-8", "cp932", "euc_jp"])
def test_a_cut_is_told_from_the_decoded_text(codec):
    body = LONG.encode(codec)[: CRAWLER_LIMITS[0]]
    assert was_cut(*decode_page(body))
    assert not was_cut(*decode_page(body[:900_000]))
    assert not was_cut(*decode_page(body[:-8] + b" </html>"))
