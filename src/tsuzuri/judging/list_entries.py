"""What a line of a takedown list or a host blocklist means, as a key that is looked up, and the keys of a URL.

A key is a host (`a.example`), one address (`a.example/post`), or all under a folder (`a.example/blog/*`).
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from tsuzuri.core import urls

# Most lines of a long list. A last label that starts with a letter is no IP address, which has several spellings.
_PLAIN_HOST = re.compile(r"(?:[a-z0-9_-]+\.)+[a-z]+")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*|\[[0-9a-f:]+\]")
_COMMENT = re.compile(r"(?:^|\s)[#＃].*", re.DOTALL)
_WRAPPED = re.compile(r"\"(.*)\"|'(.*)'|<(.*)>|「(.*)」")
_SUBDOMAINS = re.compile(r"^(\w+://)?\*?\.")
_UNCLEAR = {
    r"\s": "it has a space in it. Write one entry a line, a comment after #, and a URL's own space as %20",
    r"[,;、，]$|[,;、，|]https?://": "it looks like several entries or columns. Write a URL's own comma as %2C",
    r"\*(?<!/\*)|\*.|\?.*\*": "* stands only in *.a.example and a.example/folder/*. Write a URL's own as %2A",
    r"^[^/]*@": "it looks like an e-mail address",
    r"^(?!https?://)(?:[^/.]*://|https?:?/)": "a URL starts with http:// or https://",
    r"^(?:https?://)?[^/?#]+/?#.": "the server sees no part after #. Write the host alone to remove the whole site",
}


class UnclearEntryError(ValueError):
    """Its message gives the cause."""


def key_of_entry(line: str) -> str | None:
    """None for a blank line or a comment.

    >>> [key_of_entry(line) for line in ["*.A.example", "https://www.b.example/猫/  # by mail", "c.example/d/*", "#"]]
    ['a.example', 'b.example/猫', 'c.example/d/*', None]
    """
    if _PLAIN_HOST.fullmatch(line):
        return line
    entry = _COMMENT.sub("", line).strip()
    if wrapped := _WRAPPED.fullmatch(entry):
        return key_of_entry("".join(wrapped.groups("")))
    if not entry:
        return None
    entry = _SUBDOMAINS.sub(r"\1", entry)
    for pattern, cause in _UNCLEAR.items():
        if re.search(pattern, entry, re.IGNORECASE):
            raise UnclearEntryError(cause)
    address = entry.removesuffix("*")
    url = urls.normalise(address if address.lower().startswith(("http://", "https://")) else f"http://{address}")
    if url is None or not _HOST.fullmatch(host := urls.host_of(url)):
        raise UnclearEntryError("it is neither a URL nor a host name")
    if not url.split("/", 3)[3]:
        return host
    path, query = _address(url)
    return path + query if address == entry else f"{path.removesuffix('/')}/*"


def keys_of_url(url: str) -> Iterator[str]:
    """The key of every entry that would cover it, the narrowest first.

    >>> list(keys_of_url("http://b.example/c/d?p=1"))
    ['b.example/c/d?p=1', 'b.example/c/d/*', 'b.example/c/*', 'www.b.example', 'b.example', 'example']
    """
    host = urls.host_of(url)
    if not host:
        return
    path, query = _address(url)
    yield path + query
    folder = path.removesuffix("/")
    while "/" in folder:
        yield f"{folder}/*"
        folder = folder.rpartition("/")[0]
    # www.b.example covers b.example, but not that host's other subdomains, which may be other people's sites.
    yield f"www.{host}"
    labels = host.split(".")
    yield from (".".join(labels[start:]) for start in range(len(labels)))


def _address(url: str) -> tuple[str, str]:
    """Host with path, and query. A takedown should err towards removing, so small differences do not count."""
    address, mark, query = urls.identity(url).removeprefix("www.").partition("?")
    host, _, path = address.partition("/")
    return f"{host.rstrip('.')}/{_decoded(path).rstrip('/')}", mark + _decoded(query).rstrip("/")


def _decoded(part: str) -> str:
    """A URL's own * stays apart from a wildcard, and escapes that are not UTF-8 from each other."""
    return unquote(part, errors="backslashreplace").replace("*", "%2A")
