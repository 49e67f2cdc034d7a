"""Feeds mutations of real pages to extraction, cleaning, masking and Markdown, and reports what raises or is malformed.

    python -m benchmarks.fuzz FOLDER... [--minutes 60] [--first-seed 0]

Every .html file under the folders is a source. A seed gives the same page each time, from the same folders.
"""

import argparse
import random
import re
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

import pyarrow as pa

from tsuzuri.cleaning.documents import RemovedLines, as_exported, junk_hashes, without
from tsuzuri.cleaning.settings import Cleaning
from tsuzuri.core.documents import Segment, image_urls, plain_text
from tsuzuri.core.errors import ItemError
from tsuzuri.extraction.meta_tags import meta_tags_in
from tsuzuri.extraction.page import parse_page
from tsuzuri.extraction.time_limit import time_limit
from tsuzuri.storage.schemas.documents import SEGMENTS
from tsuzuri.text.debris import without_debris
from tsuzuri.text.markdown import to_markdown
from tsuzuri.text.sentences import split_sentences
from tsuzuri.warc.kana import decode_page

SECONDS = 10
LONGEST_SOURCE = 40_000
CLEANING = Cleaning(junk_lines=True, recurring_lines=None, drop_captions=True, mask_contacts=True)

TAGS = str.split(
    """a amp-img annotation article aside base blockquote body br button caption code dd del details dialog div dl
    dt figcaption figure font footer form frameset h1 h2 head hr html img ins li main math meta mfrac mi mjx-container
    mroot msup nav noscript ol p picture plaintext pre rb rp rt ruby s script select source span style sub sup svg
    table td template textarea th time title tr ul xmp"""
)
ATTRIBUTES = str.split(
    """alt alttext aria-expanded aria-hidden class class class colspan data-cfemail data-full data-src data-srcset
    data-widths display height hidden href id itemprop itemtype role rowspan shadowrootmode src srcset start style type
    value width"""
)
VALUES = str.split(
    """0 1 -1 2 99999999999 ² ٣ 1e9 16px # // http://[ a.jpg blur_2/a.jpg noimage.png {width}.jpg 1f600.png
    /d800-fffff.png U+D800 U+FFFFF ※2-94-94 😀 髙 B:0 S:0 P:0 math/tex application/ld+json dialog answer comment
    comment-list res post thread popup katex MathJax gaiji emoji latex lineno gutter caption editsection hidden lazy
    entry-content twitter-tweet instagram-media paywall display:none font-size:0 vertical-align:super QAPage"""
)
VALUES += ["", " ", "a.jpg 1w, b.jpg 2x,,"]
TEXTS = str.split(
    """&#8; &#x1f; &#0; &#13; &#xD800; &#xFFFE; &#65535; &#x110000; &#x2028; &amp;amp; &amp;#8; &amp;#xD800; &amp;nbsp;
    &amp;#10; &amp;#9; &lt;br&gt; &# [ ] （ ） 「 」 。 … | ` * $$ \\[ \\] \\( {{ }} {{name}} ${x} [/caption] [編集] ¶
    03-1111-0020 9:00 a@b.example 東京都港区芝1-2-3-405 >>1 pic.twitter.com/a 関連記事 コメント 回答
    この記事は有料会員限定です。 残り1820文字 [email&#160;protected] <!--$?--> <!--/$--> <!-- --> <![CDATA[ <? </ <
    1:名無しさん:2024/02/01(木)12:10:00ID:abc 投稿者：山田"""
)
TEXTS += [
    *"\0\b\t\n\r\x1f\x85\xa0\xad\u200b\u2028\u3000\u3099\ud800\ufeff\uffff\U0010ffff",
    "4111" + " 1111" * 3,
    '[caption id="a"]',
    "Warning: Undefined variable in /a.php on line 1",
    "— 太郎 (@taro) February 3, 2024",
    '<a href="?edit">編集</a>',
    '<amp-img src="/noimage.png"><img src="/noimage.png"></amp-img>',
    "<style>.post, .hidden {display: none}</style>",
]
JSON_VALUES = ["null", "1", "[]", "{}", '"\\ud800\\b"', f'"{"<p>港を歩きました。" * 30}"', "[" * 2000, "9" * 5000]
JSON_KEYS = ["@graph", "@type", "articleBody", "headline", "text", "mainEntity", "acceptedAnswer", "comment"]
_TAG = re.compile(r"</?(\w+)")


def _attributes(choose: random.Random) -> str:
    return "".join(f' {choose.choice(ATTRIBUTES)}="{choose.choice(VALUES)}"' for _ in range(choose.randrange(4)))


def _markup(choose: random.Random, depth: int = 3) -> str:
    if not depth or choose.random() < 0.3:
        return choose.choice(TEXTS)
    tag, inner = choose.choice(TAGS), "".join(_markup(choose, depth - 1) for _ in range(choose.randrange(4)))
    return f"<{tag}{_attributes(choose)}>{inner}" + f"</{tag}>" * (choose.random() < 0.9)


def _json(choose: random.Random, depth: int = 3) -> str:
    if not depth or choose.random() < 0.3:
        return choose.choice([*JSON_VALUES, '"Question"'])
    members = ",".join(f'"{key}":{_json(choose, depth - 1)}' for key in choose.sample(JSON_KEYS, 3))
    return choose.choice(["{%s}", "[{%s}]"]) % members


def mutated(sources: Sequence[str], choose: random.Random) -> str:
    html = choose.choice(sources)
    if len(html) > LONGEST_SOURCE and choose.random() < 0.9:
        html = html[(start := choose.randrange(len(html) - LONGEST_SOURCE)) : start + LONGEST_SOURCE]
    for _ in range(choose.choice([1, 3, 10, 30])):
        html = _mutated_once(html, sources, choose)
    return html


def _mutated_once(html: str, sources: Sequence[str], choose: random.Random) -> str:
    at, length = choose.randrange(len(html) + 1), choose.choice([1, 10, 100, 2000])
    edge, tag = html.find(">", at) + 1, _TAG.search(html, at)
    name, name_end = (tag[1], tag.end()) if tag else ("p", at)
    other = choose.choice(sources)
    start = choose.randrange(len(other) + 1)

    def put(place: int, new: str) -> str:
        return html[:place] + new + html[place:]

    mutations: list[Callable[[], str]] = [
        lambda: html[:at] + html[at + length :],
        lambda: html[: max(at, len(html) // 2)],
        lambda: put(edge, html[edge : edge + length] * choose.choice([1, 2, 8])),
        lambda: put(edge, other[start : start + length]),
        lambda: put(at, choose.choice(TEXTS)),
        lambda: put(edge, choose.choice(TEXTS) * choose.choice([1, 1, 2, 300])),
        lambda: put(edge, _markup(choose)),
        lambda: put(edge, _markup(choose) * 3),
        lambda: put(edge, f'<script type="application/ld+json">{_json(choose)}</script>'),
        lambda: put(name_end, _attributes(choose)),
        lambda: html.replace(f"<{name} ", f"<{name}{_attributes(choose)} ", 50),
        lambda: html.replace(f"</{name}>", f"{_markup(choose, 1)}</{name}>", 50),
        lambda: re.sub(rf"(?<=[</]){name}\b", choose.choice(TAGS), html),
    ]
    return choose.choice(mutations)()


def check(sources: Sequence[str], seed: int) -> None:
    """Raises if the page of this seed brings out a fault. A refusal for one of the stated limits is none."""
    choose = random.Random(seed)
    html = mutated(sources, choose)
    meta_tags_in(html)
    try:
        with time_limit(SECONDS):
            page = parse_page(
                html,
                "https://example.jp/a/b.html",
                engine="trafilatura" if choose.random() < 0.1 else "fast",
                tables=choose.random() < 0.8,
                truncated=choose.random() < 0.2,
            )
            page.title.encode()
            page.visible_text.encode()
            _check_segments(page.segments())
    except ItemError as error:
        if error.reason == "too_slow":
            raise


def _check_segments(extracted: list[Segment]) -> None:
    cleaned = without(without_debris(extracted), RemovedLines(junk_hashes(extracted, CLEANING), []))
    final = as_exported(cleaned, CLEANING, image_urls(cleaned)[::2], first_use_only=True)
    for segments in (extracted, final):
        pa.array([segments], SEGMENTS)
        assert all(segment["url"] or segment["text"].strip() for segment in segments), "a segment is empty"
    to_markdown(final).encode()
    split_sentences(plain_text(final))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    files = sorted(file for folder in arguments.folders for file in folder.rglob("*.html"))
    sources = [decode_page(file.read_bytes())[0] for file in files]
    end, faults = time.monotonic() + 60 * arguments.minutes, 0
    for tried in count():
        if time.monotonic() > end:
            break
        try:
            check(sources, arguments.first_seed + tried)
        except Exception:
            faults += 1
            print(f"Seed {arguments.first_seed + tried}:\n{traceback.format_exc()}", flush=True)
    print(f"{faults} faults in {tried:,} mutations of {len(sources):,} pages, in {time.process_time():.0f} CPU s")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
