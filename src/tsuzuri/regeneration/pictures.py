"""From regenerated pairs, which name their pictures, to a tar file that holds them."""

import gzip
import hashlib
import json
import tarfile
from collections import defaultdict
from pathlib import Path

from tsuzuri.config.network import Network
from tsuzuri.core.errors import ItemError, blamed_on
from tsuzuri.exports.tars import add_members
from tsuzuri.exports.writing import Record, to_json
from tsuzuri.images.decoding import to_jpeg
from tsuzuri.net import outcomes
from tsuzuri.net.client import Result
from tsuzuri.net.content import IMAGES
from tsuzuri.net.scheduler import fetch_all
from tsuzuri.storage.atomic import atomic_path
from tsuzuri.storage.checksums import fingerprint


def pairs_in(path: Path) -> list[Record]:
    """Empty if the file holds documents."""
    with gzip.open(path, "rb") as lines:
        return [record for record in map(json.loads, lines) if "text_source" in record and record.get("url")]


def fetch_pictures(pairs: list[Record], tar_path: Path, network: Network) -> list[Record]:
    """A picture is taken only if it has the bytes that were checked. Returns a problem for each other pair."""
    by_url: dict[str, list[Record]] = defaultdict(list)
    for pair in pairs:
        by_url[str(pair["url"])].append(pair)
    problems: list[Record] = []

    def add(result: Result) -> None:
        for pair in by_url[result.url]:
            try:
                with blamed_on(result.url):
                    add_members(tar, _members(pair, result))
            except ItemError as error:
                problem = {"docId": pair["doc_id"], "url": result.url, "status": "no_picture", "detail": error.reason}
                problems.append(problem)

    with atomic_path(tar_path) as partial, tarfile.TarFile(partial, "w", format=tarfile.USTAR_FORMAT) as tar:
        fetch_all(by_url, network, add, IMAGES)
    if len(problems) == len(pairs):
        tar_path.unlink()
    return problems


def _members(pair: Record, result: Result) -> dict[str, bytes]:
    if result.outcome != outcomes.OK:
        raise ItemError(result.outcome)
    if hashlib.sha256(result.body).hexdigest() != pair["sha256"]:
        raise ItemError("the picture differs")
    # The record is another's, and its key is about to be a file's name.
    key = pair["key"] if str(pair["key"]).isalnum() else fingerprint(pair["key"])
    files = {"jpg": to_jpeg(result.body), "txt": pair["text"].encode(), "json": to_json(pair).encode()}
    return {f"{key}.{suffix}": data for suffix, data in files.items()}
