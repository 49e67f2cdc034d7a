"""The funnel for a paper: steps of one purpose as a single row, under a name that a reader knows."""

from collections.abc import Sequence

from tsuzuri.core.ledger import Step
from tsuzuri.judging.funnel import CORPUS_PREFIX, Row

_OF_DOCUMENTS = {
    "Not Japanese": "language",
    "Opt-outs and takedowns": "opted_out opted_out_copy takedown blocked_host",
    "Too little text": "has_text too_short little_prose short_text thin_text",
    "Adult or harmful": "gambling scams sexual words_adult words_adult_ja words_adult_en words_discrimination "
    "words_violence",
    "Spam": "spam sales_pitch templates keyword_stuffing keyword_lists",
    "Listings and boilerplate": "error_page legal_text dummy_text prices_or_hours archive excerpts teasers listing "
    "bare_list catalogue",
    "Repetition": "longest_run repetition repeated_lines repeated_paragraphs repeated_line_characters "
    "repeated_paragraph_characters top_2gram top_3gram top_4gram",
    "Not prose": "short_sentences long_sentences special_share fragments says_little hiragana_share ellipsis_share",
    "Little educational value": "educational_value",
    "Perplexity": "perplexity",
    "Benchmark text": "contaminated",
    "Duplicates": "duplicate_url duplicate_text near_duplicate",
    "No usable picture": "has_image",
    "Pictures and text do not fit": "gallery pictures_lost title_card",
    "Validation split": "validation",
    "Limit for each host": "max_per_host",
    "Subset": "mix subset",
}
_OF_IMAGES = {
    "Takedowns and exclusions": "takedown blocked_host excluded",
    "Unsuitable URL": "url_blocked url_inappropriate url_suffix url_commas",
    "Common or repeated": "url_too_common picture_too_common repeated_picture",
    "Not obtained": "fetch decode",
    "Size or shape": "too_small too_large too_tall too_wide",
    "Unsafe or unchecked": "unchecked nsfw nsfw_open nsfw_hentai nsfw_porn nsfw_sexy",
    "Blank or a banner": "blank banner",
    "In the validation split": "validation_picture",
    "Its document was lost": "in_document",
}
_THEMES = {
    (is_image, step): theme
    for is_image, themes in enumerate((_OF_DOCUMENTS, _OF_IMAGES))
    for theme, steps in themes.items()
    for step in steps.split()
}


def theme_of(step: str, unit: str) -> str:
    """A user's own step stands under its own name."""
    if step.startswith(CORPUS_PREFIX):
        return "In another corpus"
    return _THEMES.get((unit == "images", step), step)


def by_theme(route: Sequence[Row]) -> list[Row]:
    """Each theme stands where its first step does, and takes in what the one before it kept."""
    themes: dict[str, Step] = {}
    for step, unit, counts in route:
        themes.setdefault(theme_of(step, unit), Step()).add(counts)
    left = route[0].counts.entered
    for counts in themes.values():
        left = counts.kept = left - counts.lost
    return [Row(theme, route[0].unit, counts) for theme, counts in themes.items()]
