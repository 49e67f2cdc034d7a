"""Work on a JSONL corpus of real texts, small and large, beside datatrove where it does the same."""

import json
import os
import time
from pathlib import Path

from benchmarks.refilter import crawl_texts, write_jsonl
from benchmarks.timing import stage_costs, timed, workflow

SMALL = 200
NO_CRITERIA = {"name": "all", "extends": "abeja", "documents": [], "texts": []}


def _tokenizer(texts, path):
    """Byte-level BPE, as most models have. Trained here, so that nothing is downloaded."""
    from tokenizers import ByteLevelBPETokenizer

    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, 8000, special_tokens=["</s>"], show_progress=False)
    tokenizer.save(str(path))
    return path


def beside_datatrove(inputs, scratch):
    """`against` compares the texts with one another and with a corpus that holds every second one."""
    os.environ.update(TOKENIZERS_PARALLELISM="false")
    texts, found = crawl_texts(inputs), {}
    tokenizer = _tokenizer(texts[:SMALL], scratch / "tokenizer.json")
    peer = ("uv", "run", "--script", Path(__file__).with_name("peer_corpora.py"))
    timed(*peer, "read", write_jsonl(texts[:1], scratch / "first.jsonl"), scratch / "first")  # Compiles its bytecode.
    for some in (texts[:SMALL], texts):
        folder = scratch / str(len(some))
        source, other = write_jsonl(some, folder / "texts.jsonl"), write_jsonl(some[::2], folder / "other.jsonl")
        compared = NO_CRITERIA | {"duplicates": {"texts": True, "near": 0.75}}
        jobs = {
            "read": ({}, []),
            "shuffle": ({"export_options": {"shuffle": True}}, None),
            "against": ({"recipes": [compared], "dedup": {"against": [other]}}, [other]),
            "tokens": ({"exports": ["tokens"], "export_options": {"tokenizer": tokenizer}}, [tokenizer]),
        }
        for name, (settings, for_peer) in jobs.items():
            config = {"input": {"jsonl": [source]}, "recipes": [NO_CRITERIA], **settings}
            found[f"{name} {len(some)}"] = {
                "cpu": workflow(folder / name, config).cpu,
                "stages": {stage: cost["cpu"] for stage, cost in stage_costs(folder / name).items()},
                "datatrove": None if for_peer is None else timed(*peer, name, source, folder / "peer", *for_peer).cpu,
            }
    return found


def _seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def pipeline(inputs, _):
    """`default`, without perplexity."""
    from tsuzuri import Pipeline

    texts = crawl_texts(inputs)[::5]
    labels = map(json.loads, (inputs.labelled_pages / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    pages = [(inputs.labelled_pages / label["file"]).read_bytes() for label in labels]
    first_result = _seconds(lambda: Pipeline().text(texts[0]))
    judge = Pipeline()
    judge.page(pages[0])
    return {
        "first_result_cpu": first_result,
        "page_ms": 1000 * _seconds(lambda: list(map(judge.page, pages))) / len(pages),
        "text_ms": 1000 * _seconds(lambda: list(map(judge.text, texts))) / len(texts),
        "texts_ms": 1000 * _seconds(lambda: judge.texts(texts)) / len(texts),
    }
