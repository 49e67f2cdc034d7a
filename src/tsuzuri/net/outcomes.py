"""How the search for a URL's bytes can end. The names are stored in packs and tables, so they never change."""

from tsuzuri.core.errors import UNEXPECTED

OK = "ok"
OVER_BUDGET = "over_budget"
PLACEHOLDER = "placeholder"

DESCRIPTIONS = {
    OK: "The bytes are stored.",
    "not_listed": "The manifest or WebDataset does not have this URL.",
    "file_missing": "The manifest names a file that is not there or cannot be read.",
    "invalid_url": "The URL, or one that it redirects to, is not a usable http(s) URL.",
    "private_address": "The host is a private, loopback or link-local address (network.allow_private_addresses).",
    "robots_disallowed": "The site's robots.txt forbids the URL to Tsuzuri, CCBot or img2dataset.",
    "opted_out": "The site opts out, by X-Robots-Tag, TDM-Reservation, Content-Signal or Content-Usage.",
    "not_found": "The server answered 404 or 410.",
    PLACEHOLDER: "The server redirects to a picture that it sends in place of deleted ones.",
    "forbidden": "The server answered 401, 403 or 451.",
    "http_error": "The server answered with another status that a retry would not change.",
    "not_an_image": "The body is no JPEG, PNG, GIF, WebP, AVIF, BMP or TIFF file. Most are error pages or SVG.",
    "too_large": "The body is larger than network.max_bytes.",
    "too_many_redirects": "The URL redirects more often than network.max_redirects, or in a loop.",
    "bad_encoding": "The body is not compressed as its Content-Encoding says.",
    "dns_error": "The host name could not be resolved.",
    "tls_error": "The TLS handshake failed, or the certificate is not trusted for the host (see SSL_CERT_FILE).",
    "connection_error": "The connection was refused or broken, or the answer was not HTTP.",
    "timeout": "The answer was not complete within network.timeout_seconds.",
    "rate_limited": "The server answered 429, or asked for a longer wait than network.max_wait_seconds.",
    "server_error": "The server answered 408 or 5xx.",
    "robots_unreachable": "The site's robots.txt could not be read, which forbids everything for now.",
    "host_gave_up": "The URL was not tried, as its host kept failing for as long as it was waited for.",
    OVER_BUDGET: "The host has more images than images.host_budget allows. Raise that to fetch the rest.",
    UNEXPECTED: "The URL brought out a bug. The fetch job's log has the traceback.",
    "img2dataset_error": "img2dataset failed for a reason that has no name here.",
}

REFUSED = frozenset({"private_address", "robots_disallowed", "opted_out"})
"""Deliberate rejections. Every other outcome but "ok" is an error."""

UNASKED = frozenset({"private_address", "robots_disallowed", "opted_out", "invalid_url", UNEXPECTED})
"""Outcomes that can come without any request, and so do not show that the network works."""

TRANSIENT = frozenset(
    {
        "dns_error",
        "tls_error",
        "connection_error",
        "timeout",
        "rate_limited",
        "server_error",
        "robots_unreachable",
        "host_gave_up",
        "img2dataset_error",
    }
)
"""Failures that a later run tries again when images.retry is raised."""

SUSPECT = frozenset({"forbidden", "not_an_image", "http_error"})
"""Failures that usually last, but that a firewall or a login portal gives to every URL."""

DECIDED_BY = {
    "private_address": "allow_private_addresses",
    "too_large": "max_bytes",
    "too_many_redirects": "max_redirects",
}
"""Failures that hold only as long as a key of `network` keeps its value."""


def of_status(status: int) -> str:
    """The outcome of an answer that is neither 200 nor a redirect."""
    if status == 408 or status >= 500:
        return "server_error"
    names = {401: "forbidden", 403: "forbidden", 451: "forbidden", 404: "not_found", 410: "not_found"}
    return "rate_limited" if status == 429 else names.get(status, "http_error")
