"""The input files of a run, each with the name that outputs know it by."""

import gzip
import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

from tsuzuri.config.input import Input
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.urls import without_secrets
from tsuzuri.planning.files import distinct, existing, expand
from tsuzuri.storage.user_files import read_list

WARC_SUFFIXES = (".warc", ".warc.gz")
_CRAWL_PATH = re.compile(r"crawl-data/(CC-MAIN-[\d-]+)/.+")


class Source(TypedDict):
    kind: Literal["file", "url", "crawl", "parquet"]
    location: str
    """A path, a URL, or for a crawl the path under `base_url`."""
    group: str
    """The <source> in shard and file names."""
    name: str
    """What exports call the file. It holds no more of a local path than is needed to tell files apart."""
    stamp: NotRequired[str]


def is_url(entry: str) -> bool:
    return entry.lower().startswith(("http://", "https://"))


def warc_entries(settings: Input) -> Iterator[tuple[str, str, Path]]:
    """Each entry, with the key that gave it and the folder where it starts."""
    for entry in settings.warcs:
        yield entry, "input.warcs", Path()
    for name in settings.warc_lists:
        listing = existing(name, "input.warc_lists")
        if not (entries := read_list(listing)):
            raise TsuzuriError(f"`input.warc_lists`: {name} lists no file.")
        yield from ((entry, name, listing.parent) for entry in entries)


def local_and_linked(settings: Input, group: str, known_names: dict[str, str]) -> list[Source]:
    """`known_names` holds the names that earlier runs gave, by location."""
    urls, paths = set(), []
    for entry, key, base in warc_entries(settings):
        if is_url(entry):
            urls.add(entry)
        elif "://" in entry:
            raise TsuzuriError(f"`{key}`: {entry} is not an http(s) URL or a local path.")
        else:
            paths += expand(entry, key, WARC_SUFFIXES, base)
    sources = [
        *(_warc("file", path, name, group) for path, name in _short_names(distinct(paths), known_names).items()),
        *(_warc("url", url, without_secrets(url), group) for url in sorted(urls)),
    ]
    tables = distinct(path for entry in settings.parquet for path in expand(entry, "input.parquet", (".parquet",)))
    for path, name in _short_names(tables, known_names).items():
        folder = re.sub(r"[^\w.-]+", "_", Path(path).parent.name).lstrip("._") or "parquet"
        sources.append({"kind": "parquet", "location": path, "group": folder, "name": name})
    return sources


def crawl_files(crawl: str, settings: Input, network: dict[str, Any]) -> tuple[list[Source], int]:
    """The drawn files, in an order of which every smaller draw is the beginning, and the size of the whole crawl."""
    pinned = Path("work/crawls") / f"{crawl}.paths.gz"
    if not pinned.exists():
        from tsuzuri.net.download import download

        download(f"{settings.base_url.rstrip('/')}/crawl-data/{crawl}/warc.paths.gz", pinned, network, None)
    try:
        paths = set(gzip.decompress(pinned.read_bytes()).decode().split())
    except (OSError, EOFError, UnicodeDecodeError):
        paths = set()
    if not paths:
        pinned.unlink()
        raise TsuzuriError(f"`input.crawls`: the path list of {crawl} is empty or not gzip. Check `input.base_url`.")
    order = sorted(paths, key=lambda path: hashlib.sha256(f"{settings.seed} {path}".encode()).digest())
    return [{"kind": "crawl", "location": path, "group": crawl, "name": path} for path in order[: settings.limit]], len(
        paths
    )


def _warc(kind: Literal["file", "url"], location: str, name: str, group: str) -> Source:
    if kind == "file" and (in_crawl := _CRAWL_PATH.search(location)):
        name, group = in_crawl[0], in_crawl[1]
    return {"kind": kind, "location": location, "group": group, "name": name}


def _short_names(paths: list[str], known: dict[str, str]) -> dict[str, str]:
    """The file's name, with as many of its folders as it takes to be unique."""
    names = {path: known[path] for path in paths if path in known}
    depth = 1
    while waiting := [path for path in paths if path not in names]:
        tails = {path: "/".join(path.split("/")[-depth:]) for path in waiting}
        uses = Counter([*names.values(), *tails.values()])
        names |= {path: tail for path, tail in tails.items() if uses[tail] == 1 or tail == path}
        depth += 1
    return {path: names[path] for path in paths}
