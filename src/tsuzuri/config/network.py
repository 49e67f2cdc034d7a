"""The `network` section."""

from pydantic import Field, field_validator

from tsuzuri.config.base import Section


class Network(Section):
    allow: bool = False
    """Nothing touches the network until this is true."""
    contact: str | None = None
    """An e-mail address or URL for the User-Agent, so that site owners can reach you."""
    allow_private_addresses: bool = False
    """Let URLs found in pages lead to private, loopback and link-local addresses. URLs in the config always may."""
    archive_connections: int = Field(8, ge=1, le=1000)
    """WARC files streamed at once, over the whole run. Common Crawl's own downloader uses 10."""
    archive_attempts: int = Field(1000, ge=1, le=100_000)
    """Tries in a row for a WARC file or model whose server is busy (503): 19 hours. Other failures get at most 10."""
    archive_requests_per_second: float = Field(1.8, ge=0.01, le=100_000)
    """Requests a second that `tsuzuri regenerate` sends to the archive. Common Crawl's own client sends 1.8."""
    connections: int = Field(64, ge=1, le=1024)
    """Image requests at once in each fetch job."""
    host_connections: int = Field(4, ge=1, le=64)
    """Image requests at once to one host, over the whole run."""
    host_requests_per_second: float = Field(10, ge=0.01, le=100_000)
    """Image requests a second to one host, over the whole run. A Crawl-delay in robots.txt can lower it."""
    max_bytes: int = Field(16 << 20, ge=1, le=1 << 30)
    """The largest image or page that is fetched, counted after decompression."""
    max_redirects: int = Field(5, ge=0, le=20)
    """Redirects that are followed for one image or page."""
    timeout_seconds: float = Field(30, gt=0, le=3600)
    """The total time for one attempt at an image or page, redirects included, and the longest silence in a download."""
    attempts: int = Field(3, ge=1, le=10)
    """The fewest attempts at an image or page whose failure may pass. Raise images.retry to try again later."""
    backoff_seconds: float = Field(1, gt=0, le=60)
    """The wait after a first failure. It doubles with each of the next six, up to a minute."""
    max_wait_seconds: float = Field(120, ge=0, le=3600)
    """How long a failing image is tried again, and the longest Crawl-delay. A host with many images gets longer."""

    @field_validator("contact")
    @classmethod
    def _fits_a_header(cls, contact: str | None) -> str | None:
        if contact and not (contact.isascii() and contact.isprintable() and len(contact) <= 200):
            raise ValueError("must be one line of at most 200 ASCII characters, as it goes into an HTTP header")
        return contact
