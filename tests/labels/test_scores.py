from random import Random

import pytest

from tsuzuri.config.settings import Config
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.intervals import wilson_interval
from tsuzuri.labels.files import Label
from tsuzuri.labels.matching import Found, Matches, match_labels
from tsuzuri.labels.scores import score
from tsuzuri.planning.recipes import flat_recipes, for_run
from tsuzuri.storage.schemas.verdicts import VERDICTS

CONFIG = Config.model_validate({"input": {"warcs": ["a.warc"]}})
RECIPE = for_run(flat_recipes(CONFIG)[0], CONFIG)


def scored(*documents, export=None):
    """Each is its weight, whether it is good, and the step that rejected it."""
    found = {
        Label("", str(n), "", is_good, weight): [Found("s", n, str(n), "", [step] * bool(step), False, not step)]
        for n, (weight, is_good, step) in enumerate(documents)
    }
    return score(Matches(found, [], 0), RECIPE, export)


def test_equal_weights_give_plain_shares_and_wilsons_interval():
    result = scored(*[(1, True, None)] * 9, (1, True, "short"), *[(1, False, None)] * 3, (1, False, "short"))
    assert result.good_kept == pytest.approx((0.9, *wilson_interval(9, 10)))
    assert result.kept_good == pytest.approx((0.75, *wilson_interval(9, 12)))
    assert result.lost_by == [("short", 1, 0.1)]


def test_weights_count_and_copies_are_told_apart():
    result = scored((2, True, None), (2, False, None), (10, True, "short"), (8, True, "near_duplicate"))
    assert (result.good_kept.value, result.kept_good.value, result.good_kept_with_copies.value) == (0.1, 0.5, 0.5)
    assert result.lost_by == [("short", 1, 0.5), ("near_duplicate", 1, 0.4)]


def test_a_share_of_nothing_is_not_known():
    result = scored((1, False, None), export="interleaved")
    assert (result.good_kept, result.kept_good) == (None, None)


@pytest.mark.parametrize("good_among_rejected", [0.01, 0.2])
def test_the_interval_holds_the_truth_with_very_unequal_strata(good_among_rejected):
    random, truth, covered = Random(0), 0.8 / (0.8 + 9 * good_among_rejected), 0
    for _ in range(200):
        kept = [(1, random.random() < 0.8, None) for _ in range(50)]
        rejected = [(9, random.random() < good_among_rejected, "short") for _ in range(50)]
        share = scored(*kept, *rejected).good_kept
        covered += share.low <= truth <= share.high
    assert covered >= 180


def test_documents_are_found_by_url_or_id(tmp_path):
    addresses = ["http://a.example/%E7%8C%AB", "http://b.example/", "http://b.example/", "c.example/x", "", "http://e/"]
    with VERDICTS.write(tmp_path / "verdicts/s_0000.parquet") as table:
        for n, url in enumerate(addresses):
            table.add({"doc_id": str(n), "url": url, "rejected_by": [], "in_text": n == 2, "in_interleaved": False})

    def match(*rows):
        (tmp_path / "labels.csv").write_text("\n".join(["id,url,label", *rows]), encoding="utf-8")
        return match_labels(tmp_path / "labels.csv", tmp_path)

    rows = ["3,https://a.example/猫/,good", ",http://b.example/,good", ",c.example/x,poor", "4,,poor"]
    matches = match(*rows, "5,http://d.example/,good", "9,,unsure", "0,,good")
    assert [[each.row for each in captures] for captures in matches.found.values()] == [[0], [2, 1], [3], [4]]
    assert ([each.url for each in matches.missing], matches.unsure) == (["http://d.example/"], 1)
    with pytest.raises(TsuzuriError, match="line 2 and line 6 give one document different labels"):
        match(*rows, "0,,poor")
    with pytest.raises(TsuzuriError, match="has none of the documents"):
        match("9,,good")
