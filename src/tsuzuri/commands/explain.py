"""`tsuzuri explain`."""

import argparse
import json
from collections.abc import Iterable, Mapping
from contextlib import chdir
from pathlib import Path

from tsuzuri.commands.run import add_config_argument, config_files
from tsuzuri.core.errors import TsuzuriError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("targets", nargs="+", metavar="PAGE.html|URL", help="saved pages, or URLs of pages or images")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each")
    parser.add_argument("--url", help="a saved page's address, against which its image URLs are resolved")
    parser.add_argument("--recipe", help="default: the config's first for a saved page, and all for a URL")
    parser.add_argument("-d", "--directory", type=Path, default=Path(), help="the run folder (default: here)")
    add_config_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    """Exits with 1 if a URL is not in the run."""
    addresses = [target for target in arguments.targets if target.lower().startswith(("http://", "https://"))]
    if not arguments.directory.is_dir():
        raise TsuzuriError(f"--directory: {arguments.directory} is not a folder.")
    if pages := [target for target in arguments.targets if target not in addresses]:
        _explain_pages(pages, arguments)
    found = [_explain_url(url, arguments) for url in addresses]
    return 0 if all(found) else 1


def _explain_pages(names: list[str], arguments: argparse.Namespace) -> None:
    from tsuzuri.config.settings import Config
    from tsuzuri.config.validation import validate
    from tsuzuri.core import urls
    from tsuzuri.explaining import wording
    from tsuzuri.pipeline import Pipeline
    from tsuzuri.planning.config_files import read_over_base

    if arguments.url and not urls.normalise(arguments.url):
        raise TsuzuriError(f"--url: {arguments.url} is not an http(s) URL.")
    config = validate(Config, read_over_base(config_files(arguments)), "config")
    recipe = arguments.recipe
    recipe = str(Path(recipe).resolve()) if recipe and Path(recipe).is_file() else recipe
    with chdir(arguments.directory):
        pipeline = Pipeline(recipe, config)
    for name in names:
        result = pipeline.page(_read_page(Path(name)), arguments.url)
        _show(result.as_dict() | {"file": name}, wording.saved_page(name, result, pipeline.recipe), arguments.json)


def _read_page(path: Path) -> bytes:
    try:
        body = path.read_bytes()
    except OSError as error:
        raise TsuzuriError(f"{path}: {error.strerror}. Give a saved HTML page, or a URL with its http(s)://.") from None
    if body.startswith((b"WARC/", b"\x1f\x8b")):
        raise TsuzuriError(f"{path} is an archive, not a saved page. Run the workflow on it, then explain a URL.")
    return body


def _explain_url(url: str, arguments: argparse.Namespace) -> bool:
    from tsuzuri.explaining import wording
    from tsuzuri.explaining.finished_runs import look_up
    from tsuzuri.planning.finished_recipes import finished_recipes

    found = False
    for recipe, outdated in finished_recipes(arguments.directory, arguments.recipe):
        for verdict in look_up(arguments.directory / "results", recipe["name"], url):
            lines = [*wording.run_verdict(verdict, recipe), *([f"  note: {outdated}"] if outdated else [])]
            _show({**verdict, "outdated": outdated}, lines, arguments.json)
            found = True
    if not found:
        _show({"url": url, "kind": None}, [f"{url}: {wording.NOT_FOUND}"], arguments.json)
    return found


def _show(verdict: Mapping[str, object], lines: Iterable[str], as_json: bool) -> None:
    from tsuzuri.explaining.wording import printable

    if as_json:
        # Readers that split on every Unicode line break must still see one line.
        print(
            json.dumps(verdict, ensure_ascii=False).translate(
                {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
            )
        )
    else:
        print(*map(printable, lines), sep="\n")
