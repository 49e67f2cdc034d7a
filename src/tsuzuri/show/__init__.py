"""`tsuzuri show`: a sample of a run as one page, to read or to label."""
