"""Every built-in signal by what it is measured on, each with a line that describes it."""

from tsuzuri.images import names as image_names
from tsuzuri.signals import names as signal_names

PAGE = {
    "title_japanese": "fastText's probability that the title is Japanese",
    "body_japanese": "fastText's probability that the visible text is Japanese",
    "opted_out": "1 when a robots meta tag or X-Robots-Tag says noai or noimageai, else 0",
}
TEXT = signal_names.TEXT
PERPLEXITY = signal_names.PERPLEXITY
URL_COUNTS = {
    "url_occurrences": "Times that the URL occurs in the run's documents",
    "url_documents": "Documents of the run that use the URL",
}
IMAGE_URL = signal_names.URL | URL_COUNTS
IMAGE = {
    **image_names.HEADER,
    **image_names.PIXELS,
    "picture_documents": "Documents of the run that hold the same picture, under any URL",
    "repeated_picture": "1 when an earlier image of the document is the same picture, else 0",
}
FLAGS = {
    "has_text": "1 when main text was found, else 0",
    "blocked_host": "1 when the host is in words.block_hosts, else 0",
    "takedown": "1 when the URL or its host is on the takedown list, else 0",
}
"""Judged by steps that every recipe has."""
DESCRIPTIONS = PAGE | TEXT | PERPLEXITY | IMAGE_URL | IMAGE | FLAGS
