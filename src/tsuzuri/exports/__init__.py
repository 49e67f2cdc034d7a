"""From final documents to a release: its formats, its splits and subsets, and its card."""
