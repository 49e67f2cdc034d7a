"""Looking a URL up in the verdicts of a finished run."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from tsuzuri.config.settings import Config
from tsuzuri.config.validation import suggestion, validate
from tsuzuri.core import urls
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning.recipes import flat_recipes, for_run
from tsuzuri.storage.schemas.verdicts import IMAGE_VERDICTS, VERDICTS
from tsuzuri.storage.tables import TableFormat
from tsuzuri.storage.yaml_files import read_yaml


def finished_recipes(results: Path, only: str | None) -> list[dict[str, Any]]:
    """Each recipe as it was when its results were written."""
    saved = {file.parent.name: file for file in sorted(results.glob("*/config.yaml"))}
    if not saved:
        raise TsuzuriError(f"{results.resolve()} holds no finished run. Name the run folder with --directory.")
    if only and only not in saved:
        raise TsuzuriError(f"{results} has no recipe `{only}`.{suggestion(only, saved)}")
    configs = {
        name: validate(Config, read_yaml(file), str(file)) for name, file in saved.items() if only in (None, name)
    }
    return [
        for_run(recipe, config)
        for name, config in configs.items()
        for recipe in flat_recipes(config)
        if recipe.name == name
    ]


def look_up(results: Path, recipe: str, url: str) -> Iterator[dict[str, Any]]:
    """Every verdict on the URL, as a page and as an image."""
    folder, spellings = results / recipe, _spellings(url)
    for shard in sorted(path.name for path in (folder / "verdicts").glob("*.parquet")):
        pages, images = folder / "verdicts" / shard, folder / "image_verdicts" / shard
        for row in _rows(VERDICTS, pages, "url", spellings):
            own = [
                _verdict(IMAGE_VERDICTS, image) for image in _rows(IMAGE_VERDICTS, images, "doc_id", [row["doc_id"]])
            ]
            yield {"recipe": recipe, "kind": "page", **_verdict(VERDICTS, row), "images": own}
        for row in _rows(IMAGE_VERDICTS, images, "url", spellings):
            page = next(_rows(VERDICTS, pages, "doc_id", [row["doc_id"]]))
            yield {"recipe": recipe, "kind": "image", **_verdict(IMAGE_VERDICTS, row), "page_url": page["url"]}


def _spellings(url: str) -> list[str]:
    forms = {url, urls.normalise(url) or url, unquote(url)}
    addresses = {form.partition("://")[2].partition("#")[0].removesuffix("/") for form in forms}
    return [f"{scheme}://{address}{end}" for scheme in ("http", "https") for address in addresses for end in ("", "/")]


def _rows(table_format: TableFormat, path: Path, column: str, values: list[str]) -> Iterator[dict[str, Any]]:
    with table_format.open(path) as file:
        for group in range(file.num_row_groups):
            matches = pc.is_in(file.read_row_group(group, [column])[column], pa.array(values))
            if pc.any(matches).as_py():
                yield from file.read_row_group(group).filter(matches).to_pylist()


def _verdict(table_format: TableFormat, row: dict[str, Any]) -> dict[str, Any]:
    fixed = {name: row.pop(name) for name, _ in table_format.fields}
    return fixed | {"signals": {name: value for name, value in row.items() if value is not None}}
