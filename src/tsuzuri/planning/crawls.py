"""The files of a Common Crawl crawl, from its list of paths."""

import hashlib
from pathlib import Path

from tsuzuri.config.settings import Config
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning.sources import Source
from tsuzuri.storage.user_files import read_list


def crawl_name(written: str) -> str:
    """
    >>> crawl_name("CC-NEWS/2024/03")
    'CC-NEWS-2024-03'
    """
    return written.replace("/", "-")


def drawn_files(crawl: str, config: Config) -> tuple[list[Source], int]:
    """The drawn files, in an order of which every smaller draw is the beginning, and the size of the whole crawl."""
    paths, seed = _paths(crawl, config), config.input.seed
    drawn = sorted(paths, key=lambda path: hashlib.sha256(f"{seed} {path}".encode()).digest())[: config.input.limit]
    return [{"kind": "crawl", "location": path, "group": crawl, "name": path} for path in drawn], len(paths)


def _paths(crawl: str, config: Config) -> set[str]:
    kept = Path("work/crawls") / f"{crawl}.paths.gz"
    if not kept.exists():
        from tsuzuri.net.download import download

        folder = "CC-NEWS" + crawl[7:].replace("-", "/") if crawl.startswith("CC-NEWS") else crawl
        download(f"{config.input.base_url.rstrip('/')}/crawl-data/{folder}/warc.paths.gz", kept, config.network)
    try:
        paths = set(read_list(kept))
    except TsuzuriError:
        paths = set()
    if not paths:
        kept.unlink()
        raise TsuzuriError(f"`input.crawls`: the path list of {crawl} is empty or not gzip. Check `input.base_url`.")
    return paths
