import random

import numpy as np
import pytest

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.learning import taste
from tsuzuri.learning.features import BUCKETS, describer
from tsuzuri.learning.fitting import Examples, Question, auc
from tsuzuri.learning.inputs import SIGNALS
from tsuzuri.learning.model import load, weighted
from tsuzuri.signals.content import MODEL

WORDS = {
    "pets": ["犬", "子猫", "散歩", "首輪", "獣医", "餌"],
    "money": ["株価", "金利", "銀行", "投資", "為替", "決算"],
}
EMPHASIS = {"wording": 1, "subject": 1, "tone": 0.2, "form": 0.2}


def described(text):
    return describer().describe(text, text, dict.fromkeys(SIGNALS))


@pytest.fixture(scope="module")
def labelled():
    draw = random.Random(0)
    labels = [draw.choice([*WORDS]) for _ in range(60)]
    texts = ["".join(f"{word}の話をしました。" for word in draw.choices(WORDS[label], k=3)) for label in labels]
    return list(map(described, texts)), labels


def test_the_shared_wording_is_the_dot_product(labelled):
    features, labels = labelled
    examples = Examples(features, labels)
    dense = np.zeros((len(features), BUCKETS), np.float32)
    for row, each in enumerate(features):
        dense[row, each.buckets] = weighted(each, examples._rarity)
    assert examples._likeness["wording"] == pytest.approx(dense @ dense.T, abs=1e-4)


def test_a_held_out_answer_is_that_of_a_saved_model_without_the_group(labelled, tmp_path):
    features, labels = labelled
    groups = [str(row % 4) for row in range(len(labels))]
    examples = Examples(features, groups)
    whole = examples.answer(Question(labels, EMPHASIS, 0.5))
    without = Question(
        [None if group == "0" else label for group, label in zip(groups, labels, strict=True)], EMPHASIS, 0.5
    )
    examples.model({"kind": (without, examples.answer(without)._replace(head=whole.head))}).save(tmp_path / "model")
    model = load(tmp_path / "model", "kind")
    predicted = [[*model.predict(each)["kind"].values()] for each in features[::4]]
    assert np.log(predicted) == pytest.approx(np.log(whole.held_out[::4]), abs=0.2)
    assert model.predict(described("うさぎとハムスターを飼う。"))["kind"]["pets"] > 0.5


def test_labels_that_only_a_host_explains_get_no_credit():
    draw = random.Random(1)
    names = ["".join(chr(draw.randrange(0x4E00, 0x9000)) for _ in range(12)) for _ in range(30)]
    hosts = [name for name in names for _ in range(3)]
    features = [described(f"{host}の第{row}話です。") for row, host in enumerate(hosts)]
    is_good = np.array([names.index(host) % 2 == 0 for host in hosts])
    question = Question(["good" if each else "poor" for each in is_good], EMPHASIS, 0.5)
    by_host, by_row = (Examples(features, groups).answer(question) for groups in (hosts, [*map(str, range(90))]))
    assert auc(is_good, by_host.held_out[:, 0]) < 0.75 < 0.95 < auc(is_good, by_row.held_out[:, 0])


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04", b"label,url", MODEL.read_bytes()], ids=range(4))
def test_a_file_that_is_no_learned_model_is_refused(tmp_path, content):
    (tmp_path / "taste.npz").write_bytes(content)
    with pytest.raises(TsuzuriError, match="cannot be read as a model"):
        load(tmp_path / "taste.npz", taste.HEAD)
