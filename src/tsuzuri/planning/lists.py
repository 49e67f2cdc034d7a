"""The user's lists, benchmarks and signals, checked and with the checksums of the files that they name."""

import ast
from collections import deque
from pathlib import Path

from tsuzuri.config.own_signals import OwnSignalEntry
from tsuzuri.config.settings import Config
from tsuzuri.config.validation import suggestion
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.signal_names import OWN_SUFFIX
from tsuzuri.judging.blocklist import Blocklist
from tsuzuri.judging.recipe import UserLists
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals.learned import LearnedSignal
from tsuzuri.signals.own import OwnSignal
from tsuzuri.signals.sources import Entries, QualityModel, SignalSources, read_entries
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.paths import distinct, existing, expand
from tsuzuri.storage.user_files import open_text

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


class Lists(SignalSources, UserLists):
    """What measuring reads, and what judging reads."""


def stamp_lists(config: Config, stamps: Stamps) -> Lists:
    words = config.words
    return {
        "words": {
            "add": {name: _terms(terms, f"words.add.{name}", stamps) for name, terms in words.add},
            "exempt": _terms(words.exempt, "words.exempt", stamps),
        },
        "block_hosts": _addresses(words.block_hosts, "words.block_hosts", stamps),
        "takedown": _addresses(config.takedown, "takedown", stamps),
        "signals": {name: _own_signal(name, written, stamps) for name, written in config.signals.items()},
        "quality": _quality_model(config, stamps),
        "benchmarks": _benchmarks(config.decontaminate, stamps) if config.decontaminate else {},
    }


def _entries(written: list[str] | str, key: str, stamps: Stamps) -> Entries:
    if isinstance(written, list):
        return sorted({entry.strip() for entry in written} - {""})
    path = _file(written, key)
    return {"file": str(path), "sha256": stamps.checksum(path)}


def _file(written: str, key: str) -> Path:
    path = existing(written, key)
    if not path.is_file():
        raise TsuzuriError(f"`{key}`: {written} is not a file.")
    return path


def _terms(written: list[str] | str, key: str, stamps: Stamps) -> Entries:
    entries = _entries(written, key, stamps)
    read_entries(entries)
    return entries


def _addresses(written: list[str] | str, key: str, stamps: Stamps) -> Entries:
    entries = _entries(written, key, stamps)
    Blocklist(entries, key)
    return entries


def _quality_model(config: Config, stamps: Stamps) -> QualityModel | None:
    if not config.models.quality:
        return None
    path = _file(config.models.quality, "models.quality")
    with path.open("rb") as model:
        if model.read(4) != _FASTTEXT_MAGIC:
            raise TsuzuriError(f"`models.quality`: {path} is not a fastText model.")
    return {"file": str(path), "sha256": stamps.checksum(path), "labels": dict(config.models.quality_labels)}


def _benchmarks(written: list[str], stamps: Stamps) -> dict[str, str]:
    from tsuzuri.storage.benchmark_files import SUFFIXES, read_items

    paths = [
        Path(file) for file in distinct(file for each in written for file in expand(each, "decontaminate", SUFFIXES))
    ]
    deque(read_items(paths), maxlen=0)
    return {str(path): stamps.checksum(path) for path in paths}


def _learned_signal(path: Path, stamps: Stamps) -> OwnSignal:
    LearnedSignal(path)  # A wrong file is refused before the run starts.
    return {"file": str(path), "function": "", "reads": "features", "files": [], "checksum": stamps.checksum(path)}


def _own_signal(name: str, written: str | OwnSignalEntry, stamps: Stamps) -> OwnSignal:
    entry = OwnSignalEntry(function=written) if isinstance(written, str) else written
    key, where = f"signals.{name.removesuffix(OWN_SUFFIX)}", entry.function
    file, _, function = where.rpartition(":")
    if not file.endswith(".py"):
        if isinstance(written, str) and not where.endswith(".py") and (where.endswith(".npz") or Path(where).is_file()):
            return _learned_signal(existing(where, key), stamps)
        raise TsuzuriError(
            f"`{key}` is {where!r}: it should be like my_signals.py:function, or a learned model's file."
        )
    path = existing(file, key)
    with open_text(path) as stream:
        try:
            tree = ast.parse(stream.read())
        except SyntaxError as error:
            raise TsuzuriError(f"`{key}`: {path}, line {error.lineno}: {error.msg}.") from None
    defined = {
        getattr(node, "asname", None) or getattr(node, "name", None) or getattr(node, "id", "")
        for node in ast.walk(tree)
    }
    if function not in defined:
        functions = [node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        raise TsuzuriError(f"`{key}`: {path} has no function `{function}`.{suggestion(function, functions)}")
    data = [existing(file, f"{key}.files") for file in entry.files]
    read = [file for each in (path, *data) for file in (sorted(each.rglob("*")) if each.is_dir() else [each])]
    return {
        "file": str(path),
        "function": function,
        "reads": entry.reads,
        "files": list(map(str, data)),
        "checksum": fingerprint([stamps.checksum(file) for file in read if file.is_file()]),
    }
