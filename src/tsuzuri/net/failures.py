"""How the download of a WARC file, a path list or a model can fail. No message holds a secret of its URL."""

from pathlib import Path

from tsuzuri.core.errors import TsuzuriError

BLOCK_NOTICE = Path("work/blocked")
"""Left by the first job that Common Crawl blocks, for all others to see. The start of a run removes it."""

CERTIFICATE_ADVICE = "Behind a proxy that opens TLS, name a file with its certificate in the variable SSL_CERT_FILE."


class DownloadError(TsuzuriError):
    """Says nothing of the file's content."""


class MissingError(DownloadError):
    """The server does not have this file for us. Others may be there."""


class BlockedError(DownloadError):
    """Common Crawl has blocked this client, and every further request prolongs that."""


class UnavailableError(DownloadError):
    """The server could not be reached, or kept failing."""
