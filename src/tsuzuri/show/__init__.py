"""`tsuzuri show`: a sample of a run's documents as one page to read."""
