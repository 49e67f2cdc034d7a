"""The input files of a run, each with the name that outputs know it by."""

import glob
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

from tsuzuri.config.input import Input
from tsuzuri.config.settings import Config
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.secrets import public_locations, scrubbed
from tsuzuri.core.urls import without_secrets
from tsuzuri.storage.paths import JSONL_SUFFIXES, distinct, existing, expand, movable
from tsuzuri.storage.user_files import read_list

WARC_SUFFIXES = (".warc", ".warc.gz", ".wet", ".wet.gz")
TABLE_KINDS = ("parquet", "jsonl")
"""The kinds of file whose rows are texts."""
_CRAWL_PATH = re.compile(r"crawl-data/(CC-MAIN-[\d-]+|CC-NEWS/\d{4}/\d\d)/.+")
_KEY_OF_URL = re.compile(r'"([^"]{1,64})": "https?://')


class Source(TypedDict):
    kind: Literal["file", "url", "crawl", "parquet", "jsonl"]
    location: str
    """A path, a URL's `public_location`, or for a crawl the path under `base_url`."""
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


def urls_in(settings: Input) -> Iterator[str]:
    """As they were written, secrets included."""
    yield settings.base_url
    yield from (entry for entry, _, _ in warc_entries(settings) if is_url(entry))


def named_sources(settings: Input, group: str, known_names: dict[str, str]) -> list[Source]:
    """`known_names` holds the names that earlier runs gave, by location."""
    urls, of_crawls, paths, absent = [], set(), [], []
    for entry, key, base in warc_entries(settings):
        if is_url(entry):
            urls.append(entry)
        elif "://" in entry:
            raise TsuzuriError(f"`{key}`: {scrubbed(entry)} is not an http(s) URL or a local path.")
        elif key != "input.warcs" and _CRAWL_PATH.match(entry) and not (base / entry).exists():
            of_crawls.add(entry)  # A line of Common Crawl's own warc.paths.gz.
        elif (key != "input.warcs" or settings.salvage) and _is_absent(base / Path(entry).expanduser()):
            absent.append((base / Path(entry).expanduser(), key))  # One of many, which `harvest` names or counts.
        else:
            paths += expand(entry, key, WARC_SUFFIXES, base)
    if absent and not (paths or urls or of_crawls):
        existing(str(absent[0][0]), absent[0][1])
    files = sorted({*distinct(paths), *(movable(path) for path, _ in absent)})
    sources = [
        *(_warc("file", path, name, group) for path, name in _short_names(files, known_names).items()),
        *(
            _warc("url", location, without_secrets(url), group)
            for location, url in sorted(public_locations(urls).items())
        ),
        *(_warc("crawl", path, path, group) for path in sorted(of_crawls)),
    ]
    return sources + _tables(settings, known_names)


def _tables(settings: Input, known_names: dict[str, str]) -> list[Source]:
    parquet = [path for entry in settings.parquet for path in expand(entry, "input.parquet", (".parquet",))]
    jsonl = [path for entry in settings.jsonl for path in expand(entry, "input.jsonl", JSONL_SUFFIXES)]
    of_jsonl = set(map(movable, jsonl))
    sources: list[Source] = []
    for path, name in _short_names(distinct(parquet + jsonl), known_names).items():
        kind: Literal["parquet", "jsonl"] = "jsonl" if path in of_jsonl else "parquet"
        folder = re.sub(r"[^\w.-]+", "_", Path(path).parent.name).lstrip("._") or kind
        sources.append({"kind": kind, "location": path, "group": folder, "name": name})
    return sources


def check_tables(sources: list[Source], config: Config) -> None:
    """The first file of each folder stands for the others, which their own jobs check."""
    columns, needs_urls = config.input.parquet_columns.model_dump(), config.takedown or config.words.block_hosts
    for source in {each["group"]: each for each in reversed(sources) if each["kind"] in TABLE_KINDS}.values():
        from tsuzuri.storage.carried import CarriedTypes
        from tsuzuri.storage.text_tables import read_texts

        rows = next(read_texts(Path(source["location"]), columns, CarriedTypes() if needs_urls else None), None)
        if not (needs_urls and columns["url"] is None and rows and rows["url"].null_count == len(rows)):
            continue
        if other := _KEY_OF_URL.search("".join(rows["carried"].drop_null().to_pylist())):
            raise TsuzuriError(
                f"{source['location']} has no column `url`, so `takedown` and `words.block_hosts` would miss its rows. "
                f"If `{other[1]}` is their address, name it in `input.parquet_columns.url`; if they have none, put ''."
            )


def _is_absent(path: Path) -> bool:
    return not path.exists() and not glob.has_magic(str(path))


def _warc(kind: Literal["file", "url", "crawl"], location: str, name: str, group: str) -> Source:
    if kind != "url" and (in_crawl := _CRAWL_PATH.search(location)):
        name, group = in_crawl[0], in_crawl[1].replace("/", "-")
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
