"""The user's word lists, blocklists and signals, checked and with the checksums of the files that they name."""

import ast
from typing import Any

from tsuzuri.config.settings import Config
from tsuzuri.config.validation import suggestion
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.judging.blocklist import Blocklist
from tsuzuri.planning.files import Stamps, existing
from tsuzuri.signals import catalogue
from tsuzuri.storage.user_files import open_text, read_entries


def stamp_lists(config: Config, stamps: Stamps) -> dict[str, Any]:
    words = config.words
    lists: dict[str, Any] = {
        "words": {
            "add": {name: stamps.of_entries(terms, f"words.add.{name}") for name, terms in words.add},
            "exempt": stamps.of_entries(words.exempt, "words.exempt"),
        },
        "block_hosts": stamps.of_entries(words.block_hosts, "words.block_hosts"),
        "takedown": stamps.of_entries(config.takedown, "takedown"),
        "signals": {name: _own_signal(name, where, stamps) for name, where in config.signals.items()},
    }
    Blocklist(read_entries(lists["block_hosts"]), "words.block_hosts")
    Blocklist(read_entries(lists["takedown"]), "takedown")
    return lists


def _own_signal(name: str, where: str, stamps: Stamps) -> dict[str, str]:
    from tsuzuri.storage.schemas.verdicts import RESERVED_COLUMNS

    key = f"signals.{name}"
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
        functions = [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]
        raise TsuzuriError(f"`{key}`: {path} has no function `{function}`.{suggestion(function, functions)}")
    return {"file": str(path), "function": function, "sha256": stamps.checksum(path)}
