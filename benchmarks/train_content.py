"""Fits the content model to the committed labels, and prints its cross-validated figures.

uv run python -m benchmarks.train_content DATA [--set-aside] [--write]

DATA holds the folders crawl-texts, labelled-pages, web-sample and sites.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.content_examples import crawl_texts, pages
from tsuzuri.learning.fitting import Examples, Question, auc
from tsuzuri.signals.content import MODEL

EVERYTHING = {"wording": 2, "subject": 0.5, "tone": 0.5, "form": 1}


def questions(examples):
    return {
        "use": Question([each.use for each in examples], EVERYTHING, 0.2),
        "value": Question([str(each.value) if each.value else None for each in examples], EVERYTHING, 0.5),
        "topic": Question([each.topic for each in examples], {"subject": 1}, 0.5),
    }


def figures(examples, answers):
    for source in sorted({each.source for each in examples}):
        rows = [row for row, each in enumerate(examples) if each.source == source and each.use]
        is_good = np.array([examples[row].use == "good" for row in rows])
        fit = answers["use"].held_out[rows, answers["use"].head["classes"].index("good")]
        yield {"source": source, "labels": len(rows), "good_auc": round(auc(is_good, fit), 3)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--set-aside", action="store_true", help="leave out the fifth that gave the blind figures")
    parser.add_argument("--write", action="store_true", help=f"replace {MODEL.name}")
    args = parser.parse_args()
    examples = [*crawl_texts(args.data / "crawl-texts"), *pages(args.data)]
    examples = [each for each in examples if not (args.set_aside and each.is_set_aside)]
    fitter = Examples([each.features for each in examples], [each.group for each in examples])
    answered = {name: (question, fitter.answer(question)) for name, question in questions(examples).items()}
    for line in figures(examples, {name: answer for name, (_, answer) in answered.items()}):
        print(json.dumps(line))
    if args.write:
        fitter.model(answered).save(MODEL)


if __name__ == "__main__":
    main()
