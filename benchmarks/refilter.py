"""Refiltering Parquet against a plain loop, which is this module run as: python -m benchmarks.refilter IN OUT MODEL"""

import json
import os
import sys
import time
import unicodedata
from concurrent.futures import ProcessPoolExecutor

import pandas as pd

from benchmarks.timing import PROJECT, TSUZURI, last_json, stage_costs, timed, workflow

COPIES = 100


def spaced_lines(text):
    """Each with its number of characters."""
    tokens = (list("".join(line.split())) for line in unicodedata.normalize("NFKC", text).split("\n"))
    return [(" ".join(line), len(line)) for line in tokens if line]


def plain_loop(source, target, model_path):
    import kenlm

    model, table = kenlm.Model(model_path), pd.read_parquet(source)

    def perplexity(text):
        scored = [(10 ** (-model.score(line) / (length + 1)), length) for line, length in spaced_lines(text)]
        return sum(value * length for value, length in scored) / sum(length for _, length in scored)

    table["perplexity"] = table["content"].map(perplexity)
    table[table["perplexity"] < float(sys.argv[4])].to_parquet(target, compression="zstd")
    total = time.process_time()
    prepared = [line for text in table["content"][: len(table) // 10] for line, _ in spaced_lines(text)]
    started = time.process_time()
    sum(map(model.score, prepared))
    print(json.dumps({"cpu": total, "kenlm_alone_cpu": (time.process_time() - started) * 10}))


def against_plain_loop(inputs, scratch):
    pages = timed(TSUZURI, "explain", "--json", *sorted((inputs.web_sample / "ja").iterdir()), cwd=scratch).output
    texts = [text for line in pages.splitlines() if (text := json.loads(line)["text"])]
    rows = [
        (f"https://a.example/{copy}/{n}", f"{text}\n{copy}") for copy in range(COPIES) for n, text in enumerate(texts)
    ]
    source = scratch / "corpus/part.parquet"
    source.parent.mkdir()
    pd.DataFrame(rows, columns=["url", "content"]).to_parquet(source, row_group_size=10_000, use_dictionary=False)
    model = inputs.kenlm or PROJECT / "src/tsuzuri/sample/toy.arpa"
    # The small models know few of these texts, so the limit is where it keeps about half.
    loop = (sys.executable, "-m", "benchmarks.refilter", source, scratch / "plain.parquet", model)
    timed(*loop, "inf", cwd=PROJECT)
    limit = round(pd.read_parquet(scratch / "plain.parquet")["perplexity"].median()) + 0.123
    plain = last_json(timed(*loop, limit, cwd=PROJECT))
    recipe = {"name": "abeja", "extends": "abeja", "thresholds": {"perplexity": limit}}
    settings = {"recipes": [recipe], "models": {"perplexity": model}}
    ours = workflow(scratch / "run", {"input": {"parquet": [source]}, **settings})
    expected, written = (pd.read_parquet(scratch / path) for path in ("plain.parquet", "run/results/abeja/text/corpus"))
    return {
        "rows": len(rows),
        "plain": plain,
        "cpu": ours.cpu,
        "start_up_cpu": _start_up(texts, settings, scratch),
        "times_plain": plain["cpu"] / ours.cpu,
        "times_kenlm": ours.cpu / plain["kenlm_alone_cpu"],
        "stages": stage_costs(scratch / "run"),
        "same_rows": list(expected["url"]) == list(written["url"]),
        "largest_relative_difference": float(
            (written["perplexity"] / expected["perplexity"].to_numpy() - 1).abs().max()
        ),
    }


def _start_up(texts, settings, scratch):
    """What a run of ten rows costs."""
    few = write_jsonl(texts[:10], scratch / "few/texts.jsonl")
    return workflow(scratch / "start-up", {"input": {"jsonl": [few]}, **settings}).cpu


def crawl_texts(inputs):
    files = [inputs.crawl_texts / f"{name}.jsonl" for name in ("labelled", "unlabelled")]
    return [json.loads(line)["text"] for file in files for line in file.read_bytes().splitlines()]


def write_jsonl(texts, path):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts), "utf-8")
    return path


def with_content_models(inputs, scratch):
    """Real texts, all different, by perplexity and content alone and then under `default`."""
    texts = crawl_texts(inputs)
    source = write_jsonl(texts, scratch / "corpus/texts.jsonl")
    model = inputs.kenlm or PROJECT / "src/tsuzuri/sample/toy.arpa"
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in a job. It holds only for a new process.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        alone = pool.submit(_models_alone, texts, model).result()
    spam = {"signal": "spam_score", "reject_if": ">=", "threshold": 0.5}
    recipes = {"content": {"name": "content", "extends": "abeja", "documents": [spam]}, "default": "default"}
    found = {"rows": len(texts), "alone": alone}
    for name, recipe in recipes.items():
        settings = {"recipes": [recipe], "models": {"perplexity": model}}
        cpu = workflow(scratch / name, {"input": {"jsonl": [source]}, **settings}).cpu
        models = alone["kenlm"] + alone["content"] + (alone["junk_lines"] if name == "default" else 0)
        found[name] = {"cpu": cpu, "times_models": cpu / models, "stages": stage_costs(scratch / name)}
        found[name]["start_up_cpu"] = _start_up(texts, settings, scratch)
    return found


def _models_alone(texts, model_path):
    """The content model's time includes that of the signals which are its inputs. Each model takes batches."""
    import kenlm

    from tsuzuri.cleaning.junk import junk_among, read_lines
    from tsuzuri.core.batches import BATCH_DOCUMENTS
    from tsuzuri.signals.family import Setup
    from tsuzuri.signals.measuring import Measurer, text_document

    documents = [text_document([text]) for text in texts]
    work = {
        "kenlm": ([kenlm.Model(str(model_path)).score], [line for text in texts for line, _ in spaced_lines(text)]),
        "content": (Measurer(Setup(), ["spam_score"]).steps, [(document, None) for document in documents]),
        "junk_lines": ([read_lines, junk_among], [document["segments"] for document in documents]),
    }
    seconds = {}
    for name, (steps, items) in work.items():
        started = time.process_time()
        for start in range(0, len(items), BATCH_DOCUMENTS):
            batch = items[start : start + BATCH_DOCUMENTS]
            for step in steps:
                batch = list(map(step, batch))
        seconds[name] = time.process_time() - started
    return seconds


if __name__ == "__main__":
    plain_loop(*sys.argv[1:4])
