"""Lists of URLs and hosts, for takedowns and blocked sites."""

import re
from collections.abc import Iterable

from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError

_HOST = re.compile(r"[\w.-]+|\[[0-9a-f:]+\]")


class Blocklist:
    """An entry with a path is one URL. One without is a host, with its subdomains.

    >>> listed = Blocklist(["*.A.example", "https://b.example/猫"], "takedown")
    >>> "http://img.a.example/1.jpg" in listed, "http://b.example/%E7%8C%AB" in listed, "http://b.example/" in listed
    (True, True, False)
    """

    def __init__(self, entries: Iterable[str], key: str) -> None:
        self._hosts: set[str] = set()
        self._urls: set[str] = set()
        for entry in entries:
            written = entry.strip('"').removeprefix("*").removeprefix(".")
            url = urls.normalise(written if "://" in written else f"http://{written}")
            if url is None or not _HOST.fullmatch(host := urls.host_of(url)):
                raise TsuzuriError(f"`{key}`: {entry!r} is neither a URL nor a host name. Write one on each line.")
            if url.split("/", 3)[3]:
                self._urls.add(_key(url))
            else:
                self._hosts.add(host)

    def __contains__(self, url: str) -> bool:
        if self._hosts and urls.is_within(urls.host_of(url), self._hosts):
            return True
        return bool(self._urls) and _key(url) in self._urls


def _key(url: str) -> str:
    # A takedown should err towards removing.
    return urls.identity(url).removeprefix("www.").removesuffix("/")
