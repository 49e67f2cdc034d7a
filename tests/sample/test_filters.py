import pytest

from tests.sample.runs import sample_with_both_recipes
from tests.workflow.running import read_funnel, read_momiji, read_table
from tsuzuri.sample.pages import all_pages

pytestmark = pytest.mark.slow

# Steps that count errors or remove lines, or that need what the sample lacks: an empty page, an unsafe picture, a
# logo that passes for content, a title card, a pitch or a list long enough for the text export.
IDLE = {"extract", "fetch", "decode", "junk_lines", "recurring_lines"}
IDLE |= {"has_text", "unchecked", "nsfw_open", "url_blocked", "title_card", "sales_pitch", "catalogue"}
# Where a page's address is not the name of the step of `default` that stops it.
FIRST_STEPS = {
    "english-with-a-kana-link": "language",
    **dict.fromkeys(("top-2-gram", "top-3-gram", "top-4-gram"), "keyword_lists"),
    **dict.fromkeys(("repeated-lines", "repeated-line-characters"), "repetition"),
    **dict.fromkeys(("repeated-paragraphs", "repeated-paragraph-characters"), "repetition"),
    "ellipses": "excerpts",
    **dict.fromkeys(("adult-words-ja", "adult-words-en"), "words_adult"),
    "discriminatory-words": "words_discrimination",
    "violent-words": "words_violence",
    **dict.fromkeys(("few-hiragana", "fragments"), "little_prose"),
    "mostly-captions": "too_short",
    "special-characters": "special_share",
    "character-run": "longest_run",
    "unnatural-text": "perplexity",
    "no-images": "has_image",
    **dict.fromkeys(("gallery", "pictures-lost", "short-post"), "short_text"),
    "same-url": "duplicate_url",
    "same-text": "duplicate_text",
    "nearly-the-same-text": "near_duplicate",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return sample_with_both_recipes(tmp_path_factory.getbasetemp())


def urls_with(*parts):
    return {page.url for page in all_pages() if any(part in page.url for part in parts)}


@pytest.mark.parametrize(("recipe", "missing"), [("default", 4), ("momiji", 1)])
def test_every_filter_has_something_to_reject(run, recipe, missing):
    funnel = read_funnel(run, recipe)
    verdicts = [*read_table(run, "verdicts", recipe), *read_table(run, "image_verdicts", recipe)]
    # A page may fail an earlier step as well: a repeated paragraph is repeated lines too.
    failed = {step for row in verdicts for step in row["rejected_by"]}
    assert {step for (_, step), counts in funnel.items() if not counts["rejected"]} - IDLE <= failed
    assert (funnel["images", "fetch"]["errors"], funnel["images", "decode"]["errors"]) == (missing, 1)


def test_each_page_stops_at_the_step_that_its_address_names(run):
    stopped = {
        row["url"].rsplit("/", 1)[1]: row["rejected_by"][0] for row in read_table(run, "verdicts") if row["rejected_by"]
    }
    assert stopped == {name: FIRST_STEPS.get(name, name.replace("-", "_")) for name in stopped}
    assert stopped.keys() >= FIRST_STEPS.keys() | {"spam"}
    copies = [row["url"] for row in read_table(run, "verdicts") if "opted_out_copy" in row["rejected_by"]]
    assert copies == ["https://utsushi.example/rejected/opted-out-copy"]


def test_addresses_tell_which_recipe_keeps_a_page(run):
    default, momiji = ({document["url"] for document in read_momiji(run, name)} for name in ("default", "momiji"))
    assert urls_with("/kept/") <= default & momiji
    assert default - momiji == urls_with("/default-only/")
    # The perplexity limit applies to the text export alone.
    assert default & urls_with("/rejected/") == urls_with("/unnatural-text")


def test_the_toy_model_tells_natural_text_from_unnatural(run):
    scores = {row["url"]: row["perplexity_sentences"] for row in read_table(run, "verdicts")}
    assert max(scores[url] for url in urls_with("/kept/", "/english-title", "/harmless-words")) < 20
    assert min(scores[url] for url in urls_with("/unnatural-text")) > 500
