"""What a line of a takedown list or a host blocklist means, as a key that is looked up, and the keys of a URL.

A key is a host (`a.example`), one address (`a.example/post`), or all under a folder (`a.example/blog/*`).
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from tsuzuri.core import urls
from tsuzuri.text.list_lines import LineSplitter

# Most lines of a long list. A last label that starts with a letter is no IP address, which has several spellings.
_PLAIN_HOST = re.compile(r"(?:[a-z0-9_-]+\.)+[a-z]+")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*|\[[0-9a-f:]+\]")
_ONLY_HOSTS = re.compile(r"[^/?]*?(?:$|\s[#＃])")
_HOSTS = LineSplitter(r"[,;\t、，；､]", r"\s[#＃]")
# A URL may hold a comma, so one ends it only at the line's end, or before a space, a quote or another URL.
_ADDRESSES = LineSplitter(r"\t|[,;、，；､](?=[,;\s\"]|$|https?://)|、(?=[a-z0-9-]+\.[a-z])", r"\s[#＃]")
_SUBDOMAINS = re.compile(r"^(\w+://)?\*?\.")
_ENDINGS = "/,;、"
_UNCLEAR = {
    r"\s": "it has a space in it. Write one entry a line, a comment after #, and a URL's own space as %20",
    r"\|https?://": "it looks like several entries. Write one a line",
    r"\*(?<!/\*)|\*.|\?.*\*": "* stands only in *.a.example and a.example/folder/*. Write a URL's own as %2A",
    r"^[^/]*@": "it looks like an e-mail address",
    r"^(?!https?://)(?:[^/.]*://|https?:?/)": "a URL starts with http:// or https://",
    r"^(?:https?://)?[^/?#]+/?#.": "the server sees no part after #. Write the host alone to remove the whole site",
}


class UnclearEntryError(ValueError):
    """Its message gives the cause."""


def keys_of_line(line: str) -> list[str]:
    """
    >>> [keys_of_line(line) for line in ["*.A.example、b.example", '"https://www.c.example/猫/",  # by mail', "#"]]
    [['a.example', 'b.example'], ['c.example/猫'], []]
    """
    if _PLAIN_HOST.fullmatch(line):
        return [line]
    entries = (_HOSTS if _ONLY_HOSTS.match(line) else _ADDRESSES).split(line)
    # A note in a second column, such as "jp", must not be taken for a top-level domain.
    if len(entries) > 1 and not all("." in entry for entry in entries):
        raise UnclearEntryError("one of its parts is neither a URL nor a host name. Write a comment after #")
    return list(map(_key_of_entry, entries))


def _key_of_entry(entry: str) -> str:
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
    address, mark, query = urls.identity(url).partition("?")
    host, path = urls.host_of(url).removeprefix("www."), address.partition("/")[2]
    return f"{host}/{_decoded(path).rstrip(_ENDINGS)}", mark + _decoded(query).rstrip(_ENDINGS)


def _decoded(part: str) -> str:
    """A URL's own * stays apart from a wildcard, and escapes that are not UTF-8 from each other."""
    return unquote(part, errors="backslashreplace").replace("*", "%2A")
