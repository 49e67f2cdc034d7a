description: MOMIJI's rules, to the boundary. Most values are inferred.
extraction: {engine: trafilatura, tables: false}
documents:
  - {name: language, signal: title_japanese, reject_if: "<", threshold: 0.9}
  - {signal: repeated_lines, reject_if: ">", threshold: 0.3}
  - {signal: repeated_paragraphs, reject_if: ">", threshold: 0.3}
  - {signal: repeated_line_characters, reject_if: ">", threshold: 0.2}
  - {signal: repeated_paragraph_characters, reject_if: ">", threshold: 0.2}
  - {signal: top_2gram, reject_if: ">", threshold: 0.2}
  - {signal: top_3gram, reject_if: ">", threshold: 0.18}
  - {signal: top_4gram, reject_if: ">", threshold: 0.16}
  - {name: too_short, signal: characters, reject_if: "<", threshold: 400}
  - {signal: hiragana_share, reject_if: "<", threshold: 0.2}
  - {name: short_sentences, signal: mean_sentence_length, reject_if: "<", threshold: 20}
  - {name: long_sentences, signal: mean_sentence_length, reject_if: ">", threshold: 90}
  - {signal: ellipsis_share, reject_if: ">", threshold: 0.2}
  - {name: words_adult_ja, signal: adult_ja_hits, reject_if: ">", threshold: 0}
  - {name: words_adult_en, signal: adult_en_hits, reject_if: ">", threshold: 0}
  - {name: words_discrimination, signal: discrimination_hits, reject_if: ">", threshold: 0}
  - {name: words_violence, signal: violence_hits, reject_if: ">", threshold: 0}
  - {signal: special_share, reject_if: ">", threshold: 0.4}
  - {signal: longest_run, reject_if: ">=", threshold: 200}
image_urls:
  - {name: url_suffix, signal: url_has_image_suffix, reject_if: "==", threshold: 0}
  - {signal: url_commas, reject_if: ">", threshold: 0}
  - {name: url_blocked, signal: url_blocked_substrings, reject_if: ">", threshold: 0}
  - {name: url_inappropriate, signal: url_inappropriate_substrings, reject_if: ">", threshold: 0}
  - {name: url_too_common, signal: url_occurrences, reject_if: ">=", threshold: 10}
images:
  - {name: too_small, signal: short_side, reject_if: "<", threshold: 150}
  - {name: too_large, signal: long_side, reject_if: ">", threshold: 20000}
  - {name: too_tall, signal: aspect_ratio, reject_if: "<", threshold: 0.5}
  - {name: too_wide, signal: aspect_ratio, reject_if: ">", threshold: 2}
  # Criteria on a classifier that the run does not use are left out.
  - {name: nsfw_hentai, signal: hentai, reject_if: ">", threshold: 0.9}
  - {name: nsfw_porn, signal: porn, reject_if: ">", threshold: 0.85}
  - {name: nsfw_sexy, signal: sexy, reject_if: ">", threshold: 1}
  - {name: nsfw_open, signal: open_nsfw, reject_if: ">", threshold: 0.8}
pairs_despite: [too_short, hiragana_share, short_sentences, top_2gram, top_3gram, top_4gram]
