"""Between Snakemake and the stages."""
