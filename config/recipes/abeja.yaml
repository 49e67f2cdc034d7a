description: The perplexity filter of abeja-cc-ja-filtered, and for WARC input the language test.
extraction: {engine: fast, tables: true}
documents:
  - {name: language, signal: body_japanese, reject_if: "<", threshold: 0.5}
texts:
  - {name: perplexity, signal: perplexity_arithmetic, reject_if: ">=", threshold: 40}
# ABEJA's corpus has no images. These checks apply if you ask for an interleaved export.
image_urls:
  - {name: url_blocked, signal: url_blocked_words, reject_if: ">", threshold: 0}
  - {name: url_inappropriate, signal: url_inappropriate_words, reject_if: ">", threshold: 0}
  - {name: url_too_common, signal: url_documents, reject_if: ">=", threshold: 10}
images:
  - {name: too_small, signal: short_side, reject_if: "<", threshold: 150}
  - {name: too_large, signal: long_side, reject_if: ">", threshold: 20000}
  - {name: too_tall, signal: aspect_ratio, reject_if: "<", threshold: 0.5}
  - {name: too_wide, signal: aspect_ratio, reject_if: ">", threshold: 2}
  - {name: nsfw_open, signal: open_nsfw, reject_if: ">", threshold: 0.8}
  - {name: nsfw, signal: hentai_or_porn, reject_if: ">=", threshold: 0.5}
  - {name: blank, signal: blankness, reject_if: ">=", threshold: 0.99}
  - {name: picture_too_common, signal: picture_documents, reject_if: ">=", threshold: 10}
  - {signal: repeated_picture, reject_if: "==", threshold: 1}
perplexity_average: arithmetic
