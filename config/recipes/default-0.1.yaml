description: The rules that `default` had in version 0.1.0.
extends: momiji
extraction: {engine: fast, tables: true}
remove:
  - words_adult_ja
  - words_adult_en
  - url_suffix
  - url_commas
  - nsfw_hentai
  - nsfw_porn
  - nsfw_sexy
documents:
  - {name: language, signal: body_japanese, reject_if: "<", threshold: 0.5}
  - {name: words_discrimination, signal: discrimination_score, reject_if: ">=", threshold: 1}
  - {name: words_violence, signal: violence_score, reject_if: ">=", threshold: 1}
  - {name: words_adult, signal: adult_score, reject_if: ">=", threshold: 1}
  - {signal: opted_out, reject_if: "==", threshold: 1}
texts:
  - {name: perplexity, signal: perplexity_geometric, reject_if: ">=", threshold: 40}
image_urls:
  - {name: url_blocked, signal: url_blocked_words, reject_if: ">", threshold: 0}
  - {name: url_inappropriate, signal: url_inappropriate_words, reject_if: ">", threshold: 0}
  - {name: url_too_common, signal: url_documents, reject_if: ">=", threshold: 10}
images:
  - {name: nsfw, signal: hentai_or_porn, reject_if: ">=", threshold: 0.5}
  - {name: blank, signal: blankness, reject_if: ">=", threshold: 0.99}
  - {name: picture_too_common, signal: picture_documents, reject_if: ">=", threshold: 10}
  - {signal: repeated_picture, reject_if: "==", threshold: 1}
duplicates: {urls: true, texts: true, near: 0.75, recurring_line_pages: 5}
mask_contacts: true
