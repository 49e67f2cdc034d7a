"""Fits the content model to the committed labels, and prints its cross-validated figures.

uv run python -m benchmarks.train_content DATA [--set-aside] [--write]

DATA holds the folders crawl-texts, labelled-pages, web-sample and sites.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks.content_examples import crawl_texts, pages, written_texts
from tsuzuri.learning.fitting import Examples, Question, auc
from tsuzuri.signals.content import MODEL, expected_value

CRAWLS = ("hplt3", "hplt2", "oscar", "cc-2023-50")
EVERYTHING = {"wording": 2, "subject": 0.5, "tone": 0.5, "form": 1.5}


def questions(examples):
    return {
        "use": Question([each.use for each in examples], EVERYTHING, 0.2),
        "value": Question([str(each.value) if each.value else None for each in examples], EVERYTHING, 0.5),
        "topic": Question([each.topic for each in examples], {"subject": 1, "wording": 0.5, "tone": 0.1}, 0.5),
    }


def figures(examples, answers, rows):
    def held_out(head, row):
        return dict(zip(answers[head].head["classes"], answers[head].held_out[row], strict=True))

    def auc_of(rows, is_positive, score):
        return round(auc(np.array([is_positive(examples[row]) for row in rows]), np.array([*map(score, rows)])), 3)

    decided = [row for row in rows if examples[row].use]
    good = [row for row in decided if examples[row].use == "good"]
    topics = [max(each := held_out("topic", row), key=each.get) == examples[row].topic for row in good]
    return {
        "labels": len(decided),
        "good_auc": auc_of(decided, lambda each: each.use == "good", lambda row: held_out("use", row)["good"]),
        "value_auc": auc_of(good, lambda each: each.value > 1, lambda row: expected_value(held_out("value", row))),
        "topic_right": round(float(np.mean(topics)), 3),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--set-aside", action="store_true", help="leave out the fifth that gave the blind figures")
    parser.add_argument("--write", action="store_true", help=f"replace {MODEL.name}")
    args = parser.parse_args()
    examples = [*crawl_texts(args.data / "crawl-texts"), *written_texts(), *pages(args.data)]
    examples = [each for each in examples if not (args.set_aside and each.is_set_aside)]
    fitter = Examples([each.features for each in examples], [each.group for each in examples])
    answered = {name: (question, fitter.answer(question)) for name, question in questions(examples).items()}
    answers = {name: answer for name, (_, answer) in answered.items()}
    for sources in (CRAWLS, *([each] for each in CRAWLS)):
        rows = [row for row, each in enumerate(examples) if each.source in sources]
        print(*sources, json.dumps(figures(examples, answers, rows)))
    if args.write:
        fitter.model(answered).save(MODEL)


if __name__ == "__main__":
    main()
