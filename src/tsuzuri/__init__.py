"""Japanese training data from Common Crawl WARC files."""

__version__ = "0.2.0"
