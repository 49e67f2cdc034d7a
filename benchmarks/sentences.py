#!/usr/bin/env python3
# /// script
# requires-python = "==3.11.*"
# dependencies = ["bunkai==1.5.7", "emoji==2.16.0", "fugashi==1.5.2", "trafilatura==2.4.0", "unidic-lite==1.0.8"]
# ///
"""Compare sentence boundaries and CPU time with Bunkai, on the main text of the web sample's Japanese pages.

    uv run benchmarks/sentences.py WEB_SAMPLE

Agreement is the boundaries that both find over the boundaries that either finds. The end of a text is not counted.
"""

import json
import sys
import time
from itertools import accumulate
from pathlib import Path

import trafilatura
from bunkai import Bunkai

# Bunkai needs Python 3.11, so this script has an environment of its own.
sys.path.insert(0, str(Path(__file__).parents[1] / "src"))
from tsuzuri.text.sentences import split_sentences


def japanese_texts(sample):
    for line in (sample / "manifest.jsonl").read_text(encoding="utf-8").splitlines():
        page = json.loads(line)
        if page["kind"] == "ja":
            html = (sample / page["file"]).read_text(encoding=page["encoding"], errors="replace")
            yield trafilatura.extract(html, fast=True, include_comments=False) or ""


def boundaries(split, texts):
    """Every (text number, offset), and the CPU seconds that splitting took."""
    list(split("準備。と言う😀"))
    start = time.process_time()
    sentences = [list(split(text)) for text in texts]
    seconds = time.process_time() - start
    return {(n, end) for n, parts in enumerate(sentences) for end in accumulate(map(len, parts[:-1]))}, seconds


def growth_on_monotonous_text():
    """A pattern that backtracks would take 16 times as long on 4 times the text."""
    for unit in ("(", "(a", "()", "^", " ", "。", "\n ", "…", "😀", "。と", "。 "):
        (_, short), (_, long) = (boundaries(split_sentences, [unit * count]) for count in (30_000, 120_000))
        print(f"{unit!r} repeated: {long:.3f} s, {long / short:.1f} times as long as a quarter of it")


def main(sample):
    documents = list(japanese_texts(Path(sample)))
    # Paragraphs never start with white space, which makes Bunkai look for particles at the wrong offsets.
    lines = [line.strip() for line in "\n".join(documents).split("\n")]
    for unit, texts in {"documents": documents, "lines": lines}.items():
        theirs, their_seconds = boundaries(Bunkai(), texts)
        ours, our_seconds = boundaries(split_sentences, texts)
        print(
            f"{len(texts)} {unit}: agreement {len(ours & theirs) / len(ours | theirs):.3%} "
            f"({len(ours ^ theirs)} of {len(ours | theirs)} boundaries differ); "
            f"{our_seconds:.3f} s against {their_seconds:.1f} s, {their_seconds / our_seconds:.0f} times as fast"
        )
        for n, end in sorted(ours ^ theirs):
            finder = "ours" if (n, end) in ours else "Bunkai's"
            print(f"  only {finder}: {texts[n][max(end - 12, 0) : end]!r} | {texts[n][end : end + 12]!r}")
    growth_on_monotonous_text()


if __name__ == "__main__":
    main(*sys.argv[1:])
