import math

import pytest

from tsuzuri.config.settings import Config
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging.criteria import failed_criteria
from tsuzuri.judging.funnel import FIXED_STEPS
from tsuzuri.planning.recipes import flat_recipes, for_run

BOTH = {"input": {"warcs": ["x"]}, "images": {"classifiers": ["five_class", "open_nsfw"]}}
UP, DOWN = math.inf, -math.inf
# The criterion, its signal, the boundary, the side that is rejected, and whether the boundary itself is.
SHARED = [
    ("repeated_lines", "repeated_lines", 0.30, UP, False),
    ("repeated_paragraphs", "repeated_paragraphs", 0.30, UP, False),
    ("repeated_line_characters", "repeated_line_characters", 0.20, UP, False),
    ("repeated_paragraph_characters", "repeated_paragraph_characters", 0.20, UP, False),
    ("top_2gram", "top_2gram", 0.20, UP, False),
    ("top_3gram", "top_3gram", 0.18, UP, False),
    ("top_4gram", "top_4gram", 0.16, UP, False),
    ("too_short", "characters", 400, DOWN, False),
    ("hiragana_share", "hiragana_share", 0.2, DOWN, False),
    ("short_sentences", "mean_sentence_length", 20, DOWN, False),
    ("long_sentences", "mean_sentence_length", 90, UP, False),
    ("ellipsis_share", "ellipsis_share", 0.2, UP, False),
    ("special_share", "special_share", 0.4, UP, False),
    ("longest_run", "longest_run", 200, UP, True),
    ("too_small", "short_side", 150, DOWN, False),
    ("too_large", "long_side", 20_000, UP, False),
    ("too_tall", "aspect_ratio", 0.5, DOWN, False),
    ("too_wide", "aspect_ratio", 2.0, UP, False),
    ("nsfw_open", "open_nsfw", 0.8, UP, False),
]
BOUNDARIES = {
    "momiji": [
        *SHARED,
        ("language", "title_japanese", 0.9, DOWN, False),
        *(
            (f"words_{name}", f"{name}_hits", 0, UP, False)
            for name in ("adult_ja", "adult_en", "discrimination", "violence")
        ),
        ("url_commas", "url_commas", 0, UP, False),
        ("url_blocked", "url_blocked_substrings", 0, UP, False),
        ("url_inappropriate", "url_inappropriate_substrings", 0, UP, False),
        ("url_too_common", "url_occurrences", 10, UP, True),
        ("nsfw_hentai", "hentai", 0.9, UP, False),
        ("nsfw_porn", "porn", 0.85, UP, False),
        ("nsfw_sexy", "sexy", 1.0, UP, False),
    ],
    "default-0.1": [
        *SHARED,
        ("language", "body_japanese", 0.5, DOWN, False),
        *((f"words_{name}", f"{name}_score", 1, UP, True) for name in ("adult", "discrimination", "violence")),
        ("perplexity", "perplexity_geometric", 40, UP, True),
        ("url_blocked", "url_blocked_words", 0, UP, False),
        ("url_inappropriate", "url_inappropriate_words", 0, UP, False),
        ("url_too_common", "url_documents", 10, UP, True),
        ("nsfw", "hentai_or_porn", 0.5, UP, True),
        ("blank", "blankness", 0.99, UP, True),
        ("picture_too_common", "picture_documents", 10, UP, True),
    ],
}


def resolved(*recipes, **settings):
    config = Config(**BOTH | {"recipes": list(recipes)} | settings)
    return for_run(flat_recipes(config)[-1], config)


def criteria(recipe):
    return [each for part in ("documents", "texts", "image_urls", "image_sizes", "images") for each in recipe[part]]


def failed(listed, signals):
    return failed_criteria(listed, {each["signal"]: None for each in listed} | signals)


@pytest.mark.parametrize("name", BOUNDARIES)
def test_every_threshold_on_both_sides(name):
    listed = criteria(resolved(name))
    for criterion, signal, boundary, side, inclusive in BOUNDARIES[name]:
        values = [math.nextafter(boundary, -side), boundary, math.nextafter(boundary, side)]
        verdicts = [failed(listed, {signal: value}) for value in values]
        assert verdicts == [[], [criterion] if inclusive else [], [criterion]]
    flags = {each["name"] for each in listed if each["reject_if"] in ("==", "!=")}
    assert {each["name"] for each in listed} - flags == {row[0] for row in BOUNDARIES[name]}


def test_abeja_has_only_the_language_and_perplexity_filters():
    recipe = resolved("abeja", exports=["text"])
    assert [each["name"] for each in criteria(recipe)] == ["language", "has_text", "perplexity"]
    assert [failed(criteria(recipe), {"perplexity_arithmetic": value}) for value in (39.9999, 40)] == [
        [],
        ["perplexity"],
    ]
    assert not (recipe["with_signals"] or recipe["with_select"] or recipe["mask_contacts"])


def test_recipes_extend_files_and_one_another(tmp_path):
    (tmp_path / "base.yaml").write_text("extends: momiji\nthresholds: {too_short: 100}\n")
    (tmp_path / "middle.yaml").write_text("extends: base.yaml\nremove: [longest_run]\nextraction: {tables: true}\n")
    own = {"signal": "characters", "name": "too_long", "reject_if": ">", "threshold": 5000}
    recipe = resolved(str(tmp_path / "middle.yaml"), {"name": "top", "extends": "middle", "documents": [own]})
    assert [failed(criteria(recipe), {"characters": n, "longest_run": 999}) for n in (99, 100, 5001)] == [
        ["too_short"],
        [],
        ["too_long"],
    ]
    assert recipe["extraction"] == {"engine": "trafilatura", "tables": True}


@pytest.mark.parametrize(
    ("recipes", "words"),
    [
        (["defualt"], "Did you mean `default`"),
        ([{"name": "a", "extends": "b"}, {"name": "b", "extends": "a"}], "extends itself"),
        ([{"name": "a", "extends": "default", "thresholds": {"to_short": 1}}], "Did you mean `too_short`"),
        ([{"name": "a", "documents": [{"signal": "width", "reject_if": "<", "threshold": 1}]}], "no signal `width`"),
        (
            [{"name": "a", "documents": [{"signal": "characters", "reject_if": op, "threshold": 1} for op in "<>"]}],
            "two steps",
        ),
        ([{"name": "a", "images": [{"signal": "similarity", "reject_if": "<", "threshold": 0}]}], "models.similarity"),
        ([{"name": "a", "texts": [{"signal": "quality", "reject_if": "<", "threshold": 0}]}], "models.quality"),
        (["default", {"name": "default", "extends": "momiji"}], "two different recipes"),
        ([{"name": "a", "extends": "default", "remove": ["nsfw", "nsfw_open"]}], "would go unchecked"),
    ],
)
def test_mistakes_are_named(recipes, words):
    with pytest.raises(TsuzuriError, match=words):
        resolved(*recipes)


def test_released_names_can_still_be_set_replaced_or_removed():
    released = {each["name"]: each for each in criteria(resolved("default-0.1"))}
    names = [name for name in released if name not in FIXED_STEPS]
    mine = {"name": "mine", "extends": "default"}
    tuned = criteria(resolved(mine | {"thresholds": dict.fromkeys(names, 7)}))
    assert {each["name"] for each in tuned if each["threshold"] == 7} == set(names)
    removed = [name for name in names if name != "nsfw"]
    assert not {each["name"] for each in criteria(resolved(mine | {"remove": removed}))} & set(removed)
    moved = resolved(mine | {"texts": [released["too_short"]], "documents": [released["top_2gram"]]})
    assert released["too_short"] in moved["texts"]
    assert released["top_2gram"] in moved["documents"]
    assert "too_short" not in [each["name"] for each in moved["documents"]]


def test_the_toy_perplexity_model_judges_only_the_sample():
    config = Config(recipes=["default", "abeja"], models={"perplexity": "bundled"})
    for recipe in flat_recipes(config):
        on_sample, elsewhere = (for_run(recipe, config, is_sample=each)["texts"] for each in (True, False))
        assert [each["name"] for each in on_sample if each not in elsewhere] == ["perplexity"]
