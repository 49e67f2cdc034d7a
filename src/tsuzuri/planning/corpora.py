"""The corpora of `dedup.against`: where their fingerprints are, or the files to make them from."""

import glob
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import TypedDict

from tsuzuri.config.export_options import ExportOptions
from tsuzuri.config.settings import Config
from tsuzuri.config.validation import validate
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.exports.export import all_exports
from tsuzuri.exports.layout import FINGERPRINT_FOLDER, SPLITS, WITHDRAWN_SUFFIX
from tsuzuri.judging.funnel import CORPUS_PREFIX
from tsuzuri.storage.checksums import fingerprint
from tsuzuri.storage.paths import JSONL_SUFFIXES, distinct, expand
from tsuzuri.storage.yaml_files import read_yaml

KEY = "dedup.against"
PAIRS_FILE = "pairs.hashes"
"""Among a release's fingerprints. By its suffix, it is not taken for fingerprints of texts."""
MADE = "work/fingerprints/{corpus}/{file}.parquet"
_SUFFIXES = (".parquet", *JSONL_SUFFIXES)
_WITH_TEXTS = {"text": "text", "interleaved": "momiji"}
"""For each kind of document, the export whose files are a corpus."""


class Corpus(TypedDict):
    name: str
    """For its folder under work/."""
    files: dict[str, str]
    """Each file's path, by a name that changes with the file."""
    pair_files: dict[str, str]
    """The same for those that tell its pairs."""
    texts: list[str]
    """The names of the `files` that hold texts. The others hold fingerprints."""


def corpus_steps(entries: Sequence[str]) -> dict[str, str]:
    """Each entry by the step that rejects copies of its texts.

    >>> list(corpus_steps(["../may/results/default", "/data/fineweb-2/*.parquet", "a/c4.jsonl.gz", "b/c4.parquet"]))
    ['against:may/default', 'against:fineweb-2', 'against:c4', 'against:c4-2']
    """
    steps: dict[str, str] = {}
    for entry in dict.fromkeys(entries):
        parts = [
            part
            for part in Path(entry).parts
            if not glob.has_magic(part) and part not in ("..", "/", FINGERPRINT_FOLDER)
        ]
        if parts[-2:-1] == ["results"]:
            name = "/".join([*parts[-3:-2], parts[-1]])
        else:
            name = parts[-1] if parts else "corpus"
            name = next((name[: -len(suffix)] for suffix in _SUFFIXES if name.lower().endswith(suffix)), name)
        step = CORPUS_PREFIX + name
        numbered = chain([step], (f"{step}-{number}" for number in count(2)))
        steps[next(each for each in numbered if each not in steps)] = entry
    return steps


def find_corpora(entries: Sequence[str]) -> dict[str, Corpus]:
    """By step."""
    corpora: dict[str, Corpus] = {}
    for step, entry in corpus_steps(entries).items():
        folder = Path(entry).expanduser()
        if (folder / "results").is_dir() and (folder / "work").is_dir():
            raise TsuzuriError(f"`{KEY}`: {entry} is a run folder. Name a release under its results/.")
        paths = distinct(_files_of_release(folder) if _is_release(folder) else expand(entry, KEY, _SUFFIXES))
        files = {_versioned_name(Path(path)): path for path in paths}
        texts = [name for name, path in files.items() if not path.endswith(WITHDRAWN_SUFFIX)]
        corpora[step] = {
            "name": step.removeprefix(CORPUS_PREFIX).replace("/", "-"),
            "files": files,
            "texts": [] if texts and _holds_fingerprints(Path(files[texts[0]])) else texts,
            "pair_files": {_versioned_name(Path(path)): path for path in distinct(_pair_files(folder))},
        }
    return corpora


def fingerprint_files(corpus: Corpus) -> list[str]:
    made = {name: MADE.format(corpus=corpus["name"], file=name) for name in corpus["texts"]}
    return list((corpus["files"] | made).values())


def _is_release(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("funnel.csv", "verdicts", FINGERPRINT_FOLDER))


def _files_of_release(release: Path) -> list[Path]:
    """Its fingerprints, or else its texts. Those of a release that was cut to a subset stand for more than it holds."""
    if (release / "verdicts").exists() and not (release / "SHA256SUMS").exists():
        raise TsuzuriError(f"`{KEY}`: the run that writes {release} has not finished.")
    is_cut = any(options.is_drawn for options in _export_options(release))
    if (release / FINGERPRINT_FOLDER).is_dir() and not (is_cut and _has_all_its_texts(release)):
        return expand(str(release / FINGERPRINT_FOLDER), KEY, _SUFFIXES)
    folders = [folder for name in _WITH_TEXTS.values() for folder in _filled_folders(release, name)]
    if not folders:
        raise TsuzuriError(f"`{KEY}`: {release} has no fingerprints, and neither a `text` nor a `momiji` export.")
    texts = [file for folder in folders for file in expand(str(folder), KEY, _SUFFIXES)]
    return texts + sorted((release / FINGERPRINT_FOLDER).glob(f"*{WITHDRAWN_SUFFIX}"))


def _has_all_its_texts(release: Path) -> bool:
    """Whether each document that it holds is in an export that can be read as a corpus."""
    held = {export.takes for export in all_exports().values() if _filled_folders(release, export.folder)} - {"pairs"}
    return bool(held) and all(_filled_folders(release, _WITH_TEXTS[population]) for population in held)


def _filled_folders(release: Path, name: str) -> list[Path]:
    return [folder for split in SPLITS.values() if any((folder := release / split / name).glob("*"))]


def _pair_files(folder: Path) -> list[Path]:
    """The fingerprints of its pairs, or else its tar files, as with texts."""
    found = [path for path in (folder / PAIRS_FILE, folder / FINGERPRINT_FOLDER / PAIRS_FILE) if path.is_file()]
    if _is_release(folder) and (not found or any(options.are_pairs_drawn for options in _export_options(folder))):
        return [path for pairs in _filled_folders(folder, "pairs") for path in pairs.rglob("*.tar")] or found
    return found


def _export_options(release: Path) -> list[ExportOptions]:
    """Those that it was made with, if it says so."""
    if not (saved := release / "config.yaml").exists():
        return []
    config = validate(Config, read_yaml(saved), str(saved))
    recipes = [each for each in config.recipes if not isinstance(each, str) and each.name == release.name]
    return [config.for_recipe(recipe).export_options for recipe in recipes]


def _versioned_name(path: Path) -> str:
    status = path.stat()
    return fingerprint([str(path), status.st_size, status.st_mtime_ns])


def _holds_fingerprints(path: Path) -> bool:
    from tsuzuri.storage.schemas.signals import FINGERPRINTS

    return path.suffix == ".parquet" and FINGERPRINTS.is_kind_of(path)
