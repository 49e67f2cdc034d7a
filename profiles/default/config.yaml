# Snakemake reads this profile by itself.
# Each rule's settings name the code revision and the library versions that shape its output, so these triggers suffice.
rerun-triggers: [mtime, params, input]
rerun-incomplete: true
# The workflow takes a lock of its own, which a kill frees, so that the same command resumes a run.
nolock: true
# One bad WARC file should not idle the other shards.
keep-going: true
# The default scheduler starts a solver process for each decision.
scheduler: greedy
# For each decision Snakemake looks at the inputs of every job that is ready, and a whole crawl has thousands.
scheduler-subsample: 200
