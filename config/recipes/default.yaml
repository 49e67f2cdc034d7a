description: Articles and descriptive pages, judged by their form and content, with duplicates removed.
extraction: {engine: fast, tables: true}
documents:
  - {name: language, signal: body_japanese, reject_if: "<", threshold: 0.5}
  - {signal: opted_out, reject_if: "==", threshold: 1}
  - {signal: error_page, reject_if: "==", threshold: 1}
  - {name: too_short, signal: characters, reject_if: "<", threshold: 80}
  - {name: gambling, signal: gambling_score, reject_if: ">=", threshold: 1}
  - {name: words_adult, signal: adult_score, reject_if: ">=", threshold: 1}
  - {name: words_discrimination, signal: discrimination_score, reject_if: ">=", threshold: 1}
  - {name: words_violence, signal: violence_score, reject_if: ">=", threshold: 1}
  - {name: sexual, signal: sexual_score, reject_if: ">=", threshold: 0.3}
  - {name: scams, signal: scam_score, reject_if: ">=", threshold: 0.3}
  - {name: legal_text, signal: legal_score, reject_if: ">=", threshold: 1}
  - {name: dummy_text, signal: dummy_share, reject_if: ">", threshold: 0.15}
  - {name: prices_or_hours, signal: bare_figure_share, reject_if: ">", threshold: 0.4}
  - {signal: longest_run, reject_if: ">=", threshold: 200}
  - {name: repetition, signal: repeated_phrase_share, reject_if: ">", threshold: 0.35}
  - {name: templates, signal: template_share, reject_if: ">", threshold: 0.5}
  - {name: keyword_stuffing, signal: keyword_share, reject_if: ">", threshold: 0.25}
  - {name: keyword_lists, signal: keyword_list_share, reject_if: ">", threshold: 0.4}
  - {name: archive, signal: archive_without_posts, reject_if: ">=", threshold: 1}
  - {name: excerpts, signal: excerpt_share, reject_if: ">", threshold: 0.6}
  - {name: teasers, signal: teaser_share, reject_if: ">", threshold: 0.7}
  - {name: listing, signal: listing_without_posts, reject_if: ">=", threshold: 0.55}
  - {name: little_prose, signal: prose_characters, reject_if: "<", threshold: 80}
  - {name: short_sentences, signal: prose_sentence_length, reject_if: "<", threshold: 10}
  # The content model has made this rule and `thin_text` needless.
  - {name: long_sentences, signal: prose_sentence_length, reject_if: ">", threshold: 150, enabled: false}
  - {name: special_share, signal: decoration_share, reject_if: ">", threshold: 0.3}
  - {name: fragments, signal: fragment_score, reject_if: ">=", threshold: 0.45}
  - {name: spam, signal: spam_score, reject_if: ">=", threshold: 0.3}
  - {name: bare_list, signal: catalogue_score, reject_if: ">=", threshold: 0.9}
  # MOMIJI's other rules count code, tables and labels against an article. A threshold of your own switches one on.
  - {signal: repeated_lines, reject_if: ">", threshold: 0.3, enabled: false}
  - {signal: repeated_paragraphs, reject_if: ">", threshold: 0.3, enabled: false}
  - {signal: repeated_line_characters, reject_if: ">", threshold: 0.2, enabled: false}
  - {signal: repeated_paragraph_characters, reject_if: ">", threshold: 0.2, enabled: false}
  - {signal: top_2gram, reject_if: ">", threshold: 0.2, enabled: false}
  - {signal: top_3gram, reject_if: ">", threshold: 0.18, enabled: false}
  - {signal: top_4gram, reject_if: ">", threshold: 0.16, enabled: false}
  - {signal: hiragana_share, reject_if: "<", threshold: 0.2, enabled: false}
  - {signal: ellipsis_share, reject_if: ">", threshold: 0.2, enabled: false}
without_pictures:
  - {name: short_text, signal: prose_characters, reject_if: "<", threshold: 350}
  - {name: thin_text, signal: solid_prose, reject_if: "<", threshold: 240, enabled: false}
  - {name: catalogue, signal: catalogue_score, reject_if: ">=", threshold: 0.4}
  - {name: sales_pitch, signal: pitch_score, reject_if: ">=", threshold: 0.4}
  - {name: says_little, signal: thin_score, reject_if: ">=", threshold: 0.4}
texts:
  - {name: perplexity, signal: perplexity_sentences, reject_if: ">=", threshold: 300}
image_urls:
  - {name: url_blocked, signal: url_blocked_words, reject_if: ">", threshold: 0}
  - {name: url_inappropriate, signal: url_inappropriate_words, reject_if: ">", threshold: 0}
  - {name: url_too_common, signal: url_documents, reject_if: ">=", threshold: 10}
images:
  - {name: too_small, signal: short_side, reject_if: "<", threshold: 150}
  - {name: too_large, signal: long_side, reject_if: ">", threshold: 20000}
  - {name: too_tall, signal: aspect_ratio, reject_if: "<", threshold: 0.25}
  - {name: too_wide, signal: aspect_ratio, reject_if: ">", threshold: 8}
  # Criteria on a classifier that the run does not use are left out.
  - {name: nsfw_open, signal: open_nsfw, reject_if: ">", threshold: 0.8}
  - {name: nsfw, signal: hentai_or_porn, reject_if: ">=", threshold: 0.5}
  - {name: blank, signal: blankness, reject_if: ">=", threshold: 0.99}
  - {signal: banner, reject_if: ">=", threshold: 0.5}
  - {name: picture_too_common, signal: picture_documents, reject_if: ">=", threshold: 10}
  - {name: repeated_picture, signal: confirmed_repeat, reject_if: "==", threshold: 1}
quick_nsfw: true
interleaved:
  - {name: gallery, signal: characters_per_picture, reject_if: "<", threshold: 25}
  - {name: pictures_lost, signal: lost_step_share, reject_if: ">", threshold: 0.5}
  - {name: title_card, signal: lone_title_card, reject_if: ">=", threshold: 0.6}
pairs_despite:
  [too_short, prices_or_hours, listing, little_prose, short_sentences, long_sentences, special_share, fragments, bare_list]
drop_junk_lines: true
drop_captions: true
duplicates: {urls: true, texts: true, near: 0.75, recurring_line_pages: 5}
mask_contacts: true
join_broken_lines: true
perplexity_average: sentences
