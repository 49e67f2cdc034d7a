"""Users' judgements of documents: their files, their documents in a run, and how a recipe scores on them."""
