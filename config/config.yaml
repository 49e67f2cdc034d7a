# Every setting with its default. Remove the "# " before a key to change it.
# Relative paths start at the run folder. As it stands, this file runs the built-in sample.

## With no input, the workflow runs its built-in sample.
input:
  ## WARC or WET files, globs, folders or http(s) URLs.
  # warcs: []
  ## Files with one such entry a line, or a crawl's warc.paths.gz. Relative entries start at the list's folder.
  # warc_lists: []
  ## Common Crawl crawls, such as CC-MAIN-2024-10, or months of its news, such as CC-NEWS-2024-03.
  # crawls: []
  ## How many WARC files to draw from each crawl. Raising it keeps the files already drawn. Null takes all.
  # limit: null
  ## Chooses which files `limit` draws.
  # seed: 0
  ## Common Crawl or a mirror of it.
  # base_url: 'https://data.commoncrawl.org/'
  ## Parquet files, globs or folders of text that is already extracted.
  # parquet: []
  ## The same for JSONL files: plain, gzip or zstd.
  # jsonl: []
  parquet_columns:
    ## The column or key of the page's address, in Parquet and JSONL. Null takes `url` if there is one, and '' none.
    # url: null
    ## The column or key of the text. Null takes `content` or else `text`.
    # text: null
  ## WARC files in each new shard. Null means 1 for up to 1,000 files, rising to 100 for a whole crawl.
  # shard_size: null
  ## Skip the pages that the crawler's own language guesses call foreign, but for a sample that checks the guesses.
  # language_hints: true
  ## Release the results in spite of missing, cut or corrupt WARC files, with the loss counted.
  # salvage: false

## A built-in recipe such as `default` or `edu`, the path of a recipe's YAML file, or a recipe written in place.
# recipes: [default]

## The formats to write; see docs/outputs.md. For Parquet input the default is `text` alone.
# exports: [momiji, text]

export_options:
  ## With `markdown`, headings, lists, tables, code and formulas are written as Markdown.
  # text_format: plain
  ## A Hugging Face tokenizer, by its name or its tokenizer.json. The card and the report then count tokens.
  # tokenizer: null
  ## The token that ends each document in `tokens`. Null takes the tokenizer's usual one, such as `</s>`.
  # end_token: null
  ## Write each export in a random order over the whole run. `true` takes `subset_seed`, and a number is a seed.
  # shuffle: false
  ## With `shuffle`, each file but the last holds this many documents or pairs.
  # samples_per_file: 10000
  ## The share of hosts whose documents go to validation/ instead. A host stays on its side as the run grows.
  # validation_share: 0
  ## Export only this many training documents. A larger subset holds every smaller one. Null exports all.
  # subset_size: null
  ## Export only this share of the training documents: with `subset_by`, 0.1 is the best tenth.
  # subset_share: null
  ## Export only as many training documents as fit into this many tokens. Needs `tokenizer`.
  # subset_tokens: null
  ## Each topic's share of the subset, such as `{science: 0.3, health: 0.2}`. The other topics get what is left.
  # mix: {}
  ## Export at most this many training documents of one host.
  # max_per_host: null
  ## Take the best documents by this signal instead of a draw: `+name` for the highest, `-name` for the lowest.
  # subset_by: null
  ## Chooses which documents and pairs are drawn.
  # subset_seed: 0
  ## Export only this many training pairs.
  # pairs_subset_size: null
  ## Export only this share of the training pairs.
  # pairs_subset_share: null
  ## Export at most this many training pairs from the pages of one host.
  # pairs_max_per_host: null
  ## Take the best pairs by `similarity` or by a signal of the picture, written as `subset_by` is.
  # pairs_subset_by: null
  ## Without `shuffle`, the largest tar file, in millions of bytes. A larger document gets a file of its own.
  # tar_megabytes: 1000
  ## Scale images in tar files and VILA's pickles down to this many pixels. Null keeps their size.
  # jpeg_max_side: null
  ## Blur the faces in every export that holds pixels. It needs `models.faces`.
  # blur_faces: false
  ## With `vila`, also write vila_pickles/, the folder that VILA's loader reads. It holds the images.
  # vila_pickles: false
  ## `datasets` reads one file type in a folder. Where exports differ, copy the records of the others to jsonl/.
  # jsonl_copies: true

images:
  ## Where the images' bytes come from. With `none`, documents are exported without images.
  # source: download
  ## For `manifest`: a CSV, TSV or JSONL file of `url` and `path`. For `webdataset`: a tar file, glob or folder.
  # path: null
  ## The NSFW models that score every image.
  # classifiers: [five_class]
  ## Image files, globs or folders, such as a benchmark's. Every recipe drops pictures that match one.
  # exclude: []
  ## Raise this by one to try again the URLs that failed for a passing reason.
  # retry: 0
  ## URLs fetched from one host, for whole documents. The default takes 14 hours. Raise it to fetch what is left.
  # host_budget: 500000
  ## How many jobs fetch, and how many inspect. Null means one for each 100 WARC files, at most 256.
  # buckets: null

dedup:
  ## False turns off duplicate and recurring-line removal in every recipe.
  # enabled: true
  ## Releases (`results/<recipe>`), their `fingerprints`, or Parquet and JSONL corpora. Their texts are rejected.
  # against: []

## Each value is a list, or the path of a file with one entry a line. They apply to every recipe.
words:
  add:
    ## Japanese adult terms.
    # adult_ja: []
    ## English adult terms.
    # adult_en: []
    ## Discriminatory terms.
    # discrimination: []
    ## Violent terms.
    # violence: []
  ## Terms to take off every list.
  # exempt: []
  ## Hosts whose pages and images are rejected, with their subdomains.
  # block_hosts: []

## URLs and hosts to remove from every export: a list, or the path of a file with one a line.
# takedown: []

## Signals of your own: a name, and `file.py:function` for a function from the text to a number, or a section.
# signals: {}

## Benchmark files (JSONL, CSV, Parquet or text), folders or globs. Documents that share text with an item go.
# decontaminate: []

network:
  ## Nothing touches the network until this is true.
  # allow: false
  ## An e-mail address or URL for the User-Agent, so that site owners can reach you.
  # contact: null
  ## Let URLs found in pages lead to private, loopback and link-local addresses. URLs in the config always may.
  # allow_private_addresses: false
  ## WARC files streamed at once, over the whole run. Common Crawl's own downloader uses 10.
  # archive_connections: 8
  ## Tries in a row for a WARC file or model whose server is busy (503): 19 hours. Other failures get at most 10.
  # archive_attempts: 1000
  ## Requests a second that `tsuzuri regenerate` sends to the archive. Common Crawl's own client sends 1.8.
  # archive_requests_per_second: 1.8
  ## Image requests at once in each fetch job.
  # connections: 64
  ## Image requests at once to one host, over the whole run.
  # host_connections: 4
  ## Image requests a second to one host, over the whole run. A Crawl-delay in robots.txt can lower it.
  # host_requests_per_second: 10
  ## The largest image or page that is fetched, counted after decompression.
  # max_bytes: 16777216
  ## Redirects that are followed for one image or page.
  # max_redirects: 5
  ## The total time for one attempt at an image or page, redirects included, and the longest silence in a download.
  # timeout_seconds: 30
  ## The fewest attempts at an image or page whose failure may pass. Raise images.retry to try again later.
  # attempts: 3
  ## The wait after a first failure. It doubles with each of the next six, up to a minute.
  # backoff_seconds: 1
  ## How long a failing image is tried again, and the longest Crawl-delay. A host with many images gets longer.
  # max_wait_seconds: 120

## `publisher` downloads a model into models/. `bundled` is the small copy for trials. Anything else is a path.
models:
  ## fastText's lid.176.
  # language: publisher
  ## A KenLM model, ARPA or binary. `bundled` is a toy whose scores mean nothing outside the sample.
  # perplexity: publisher
  ## What the KenLM model was trained on.
  # perplexity_tokens: characters
  ## A folder with the five-class NSFW model's TensorFlow.js files. It has no bundled copy.
  # five_class: publisher
  ## open_nsfw as an ONNX file.
  # open_nsfw: publisher
  ## The face detector YuNet as an ONNX file, for the signal `faces` and `blur_faces`. It has no bundled copy.
  # faces: publisher
  ## The path of a fastText classifier of text quality. Its score is the signal `quality`.
  # quality: null
  ## The worth of each of its labels; the score is the expected worth. Swallow's models need none.
  # quality_labels: {}
  ## A CLIP-like model, by its hub name or a folder: google/siglip2-base-patch16-224. Needs the extra `similarity`.
  # similarity: null

limits:
  ## A larger page, stored or decompressed, is counted as an error and skipped.
  # page_bytes: 8388608
  ## So is a page whose extraction takes more CPU time than this.
  # page_seconds: 10
  ## A job fails when more than this share of its records or pages, and more than ten, end in an error.
  # error_share: 0.2

## For the cluster profiles. A partition is a queue on PBS and Grid Engine. Null leaves it to the scheduler.
cluster:
  ## A machine whose `qsub` takes options of its own, such as the one for `account`.
  # machine: null
  ## The account or group to charge.
  # account: null
  ## The partition for all jobs.
  # partition: null
  ## The partition for the jobs that download, where the other has no internet.
  # network_partition: null
  ## GPUs for each job of the similarity stage. With 0 it runs on CPUs.
  # gpus: 1
  ## The partition for those jobs. Null means `partition`.
  # gpu_partition: null
  ## On Grid Engine, the type to ask for in place of memory. On TSUBAME, null takes the smallest that fits.
  # resource_type: null
  ## The same for a job with a GPU. On TSUBAME, null means `gpu_1`.
  # gpu_resource_type: null

## Time the main phases of each stage, for the report.
# profile: false
