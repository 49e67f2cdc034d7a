"""Configs and recipes."""

from pathlib import Path
from typing import Any

import yaml

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.storage.user_files import open_text


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML lets the last of two equal keys win in silence. Here only an empty section gives way."""
        chosen: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if (name := str(key.value)) not in chosen or _is_empty(chosen[name][1]):
                chosen[name] = key, value
            elif not _is_empty(value):
                raise yaml.YAMLError(f"the key `{name}` appears a second time in line {key.start_mark.line + 1}")
        node.value = list(chosen.values())
        return super().construct_mapping(node, deep)


def _is_empty(node: yaml.Node) -> bool:
    if isinstance(node, yaml.MappingNode):
        return all(_is_empty(value) for _, value in node.value)
    return node.tag.endswith(":null")


def read_yaml(path: Path) -> Any:
    with open_text(path) as stream:
        try:
            return yaml.load(stream.read(), _Loader)
        except yaml.YAMLError as error:
            problem = " ".join(str(error).replace('"<unicode string>", ', "").split())
            raise TsuzuriError(f"{path} is not valid YAML: {problem}") from None
