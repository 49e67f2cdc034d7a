"""Captures as Common Crawl writes them: a request, a response, and a note with the crawler's language guess."""

import json
import re

import xxhash

from tests.archives import record, response
from tsuzuri.warc.hints import SAMPLE_ONE_IN

ENGLISH = "<html><body><p>Nothing but English stands on this page.</p></body></html>"


def capture(url, body=ENGLISH, languages=("en",), reliable=True, charset="UTF-8", headers=("Content-Type: text/html",)):
    """With `languages=None` the note holds no guess."""
    page = response(url, body, headers)
    guess = {"reliable": reliable} | ({"languages": [{"code": code} for code in languages]} if languages else {})
    note = f"fetchTimeMs: 9\r\ncharset-detected: {charset}\r\n"
    note += "" if languages is None else f"languages-cld2: {json.dumps(guess, separators=(',', ':'))}\r\n"
    record_id = re.search(rb"WARC-Record-ID: (\S+)", page)[1].decode()
    return [
        record("request", b"GET / HTTP/1.1\r\n\r\n", url),
        page,
        record("metadata", note.encode(), url, WARC_Concurrent_To=record_id),
    ]


def is_sampled(url):
    """Whether this URL's capture is read in spite of a foreign guess."""
    return not xxhash.xxh3_64_intdigest(re.search(rb"WARC-Record-ID: (\S+)", response(url, ""))[1]) % SAMPLE_ONE_IN


def foreign(count, host="en.example"):
    return [each for number in range(count) for each in capture(f"http://{host}/{number}")]
