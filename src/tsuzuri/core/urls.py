"""URLs as browsers read them (the WHATWG standard)."""

import re
from collections.abc import Container
from contextlib import suppress

from ada_url import URL, join_url

_ESCAPE = re.compile("%[0-9a-fA-F]{2}")
_LOOSE = re.compile(
    r"(?P<scheme>https?:[/\\]*|[a-z][a-z0-9+.-]*://|:?//)?"
    r"(?:[^/?#\\]*@)?(?P<host>\[[^]/]*]|[^/?#\\:\s]*)[^/?#\\]*(?P<rest>.*)",
    re.IGNORECASE | re.DOTALL,
)
_WRAPPING = "<>\"'\ufeff\u200b"


def resolve(base: str, reference: str) -> str | None:
    """The absolute, ASCII form of an http(s) URL without its fragment, or None for anything else.

    >>> resolve("http://例え.jp/a/", "../猫.jpg#top")
    'http://xn--r8jz45g.jp/%E7%8C%AB.jpg'
    >>> resolve("http://a.example/", "data:image/gif;base64,R0") is None
    True
    """
    try:
        url = join_url(base, reference)
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None


def normalise(url: str) -> str | None:
    """As `resolve`, for a URL that should be absolute already."""
    return resolve(url, url)


def _repaired(url: str) -> str | None:
    """The address in what a corpus gives as a URL, which may lack a scheme or have a wrong one, or a wrong port."""
    parts = _LOOSE.fullmatch(url.strip().strip(_WRAPPING).strip())
    # Without a scheme only a dot tells a host from a stand-in such as "unknown" or "N/A".
    if not parts or not (parts["scheme"] or any(dot in parts["host"] for dot in ".。．")):
        return None
    return normalise(f"http://{parts['host']}{parts['rest']}") if parts["host"] else None


def identity(url: str) -> str:
    """Equal for two spellings of one address: the scheme, the fragment and tracking parameters do not count.

    It is "" for what is no address.

    >>> identity("HTTPS://A.example:443/猫?utm_source=x&p=1#top") == identity("http://a.example/%e7%8c%ab?p=1")
    True
    """
    normal = normalise(url.strip()) if url.startswith(("http://", "https://")) else None
    address, _, query = (normal or _repaired(url) or "").partition("://")[2].partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not pair.startswith(("utm_", "fbclid=", "gclid=")))
    return _ESCAPE.sub(lambda escape: escape[0].upper(), f"{address}?{kept}" if kept else address)


def without_secrets(url: str) -> str:
    """The URL as messages and outputs show it. A query can hold a token as well.

    >>> without_secrets("https://me:p@ss@mirror.example/a.warc.gz?signature=abc")
    'https://mirror.example/a.warc.gz'
    """
    normal = normalise(url)
    return URL(normal).origin + URL(normal).pathname if normal else "an invalid URL"


def host_of(url: str) -> str:
    """The lower-case ASCII host name, or "" if there is none.

    >>> [host_of(url) for url in ["https://A.example.:8080/", " //a.example/b", "例え.jp:80/a", "N/A", ""]]
    ['a.example', 'a.example', 'xn--r8jz45g.jp', '', '']
    """
    if url.startswith(("http://", "https://")):
        with suppress(ValueError):
            return URL(url).hostname.rstrip(".")
    repaired = _repaired(url)
    return URL(repaired).hostname.rstrip(".") if repaired else ""


def is_within(host: str, domains: Container[str]) -> bool:
    """Whether the host is one of the domains or lies under one.

    >>> is_within("img.a.example", {"a.example"}), is_within("banana.example", {"a.example"})
    (True, False)
    """
    labels = host.split(".")
    return any(".".join(labels[start:]) in domains for start in range(len(labels)))
