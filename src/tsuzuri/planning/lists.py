"""The user's word lists, blocklists and signals, checked and with the checksums of the files that they name."""

import ast
from typing import Any, TypedDict

from tsuzuri.config.own_signals import OwnSignalEntry
from tsuzuri.config.settings import Config
from tsuzuri.config.validation import suggestion
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging.blocklist import Blocklist
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals import catalogue
from tsuzuri.signals.own import OwnSignal
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.paths import existing
from tsuzuri.storage.user_files import open_text


class Lists(TypedDict):
    words: dict[str, Any]
    block_hosts: list[str] | dict[str, str]
    takedown: list[str] | dict[str, str]
    signals: dict[str, OwnSignal]


def stamp_lists(config: Config, stamps: Stamps) -> Lists:
    words = config.words
    lists: Lists = {
        "words": {
            "add": {name: stamps.of_entries(terms, f"words.add.{name}") for name, terms in words.add},
            "exempt": stamps.of_entries(words.exempt, "words.exempt"),
        },
        "block_hosts": stamps.of_entries(words.block_hosts, "words.block_hosts"),
        "takedown": stamps.of_entries(config.takedown, "takedown"),
        "signals": {name: _own_signal(name, where, stamps) for name, where in config.signals.items()},
    }
    Blocklist(lists["block_hosts"], "words.block_hosts")
    Blocklist(lists["takedown"], "takedown")
    return lists


def _own_signal(name: str, written: str | OwnSignalEntry, stamps: Stamps) -> OwnSignal:
    from tsuzuri.storage.schemas.verdicts import RESERVED_COLUMNS

    entry = OwnSignalEntry(function=written) if isinstance(written, str) else written
    key, where = f"signals.{name}", entry.function
    if name in catalogue.DESCRIPTIONS or name in RESERVED_COLUMNS:
        raise TsuzuriError(f"`{key}`: that name is taken by a built-in signal or column. Choose another.")
    file, _, function = where.rpartition(":")
    if not file.endswith(".py"):
        raise TsuzuriError(f"`{key}` is {where!r}: it should be like my_signals.py:function.")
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
