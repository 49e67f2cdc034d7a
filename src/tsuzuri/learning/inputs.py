"""The signals that the models read. They stand apart so that declaring a family imports no NumPy."""

# Each with the value above which it says no more. So a long page looks like the excerpts that were labelled.
SIGNALS = {
    "prose_characters": 1000,
    "solid_prose": 1000,
    "longest_passage": 800,
    "prose_sentence_length": 200,
    "mean_sentence_length": 200,
    "prose_share": 1,
    "request_share": 1,
    "decoration_share": 0.2,
    "excerpt_share": 1,
    "recurring_label_share": 1,
    "bare_figure_share": 1,
    "repeated_lines": 1,
    "repeated_phrase_share": 1,
    "keyword_share": 1,
    "keyword_list_share": 1,
    "template_share": 1,
    "legal_score": 2,
    "adult_score": 2,
    "gambling_score": 2,
}
