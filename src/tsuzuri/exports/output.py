"""What an export job does around its format's `write`: it records each file, and counts samples and errors."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, TypeVar

from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.core.job import Job
from tsuzuri.exports import layout
from tsuzuri.exports.export import Release, Target, export_named
from tsuzuri.exports.writing import jsonl_writer
from tsuzuri.storage import written
from tsuzuri.storage.ledgers import read_record

if TYPE_CHECKING:
    from tsuzuri.core.final_documents import FinalDocument
    from tsuzuri.exports.pair_texts import Pair
    from tsuzuri.exports.reading import Sample

COUNTS = ("documents", "characters", "images", "tokens", "errors")


class OutputSettings(TypedDict):
    with_copy: bool
    blur_faces: bool
    of_format: dict[str, object]
    tokenizer_file: str | None


S = TypeVar("S", bound=OutputSettings)


def output_settings(release: Release, export: str, tokenizer_file: str | None) -> OutputSettings:
    return {
        "with_copy": release.options.jsonl_copies and export in layout.needing_copies(release.exports),
        "blur_faces": release.options.blur_faces,
        "of_format": export_named(export).settings(release),
        "tokenizer_file": tokenizer_file,
    }


def lacks_files(ledger: Path) -> bool:
    """Whether a file is gone that the job wrote. Snakemake knows only those whose names are known beforehand."""
    try:
        return not all(layout.located(Path(path)).exists() for path in read_record(ledger).outputs)
    except TsuzuriError:
        return True


class Output:
    """The files of one job, whose wildcards name the recipe, the split and the format."""

    def __init__(self, job: Job[S]) -> None:
        self._job, self._name = job, job.wildcards["format"]
        self._folder = Path("results", job.wildcards["recipe"], job.wildcards["split"])
        self._step = job.ledger.step("exported", self._name)
        self._counts = Counter(dict.fromkeys(COUNTS, 0))
        self._files: list[Path] = []
        self._tar_samples: Counter[Path] = Counter()

    def write(self, name: str, first_file: str, samples: Iterable[Sample]) -> None:
        """`name` is that of a shard, or a file's number."""
        settings = self._job.settings
        target = Target(
            self._folder,
            name,
            self._folder / first_file,
            settings["of_format"],
            before_writing=self._begin,
            on_error=self._count_error,
            tokenizer=Path(settings["tokenizer_file"]) if settings["tokenizer_file"] else None,
            carried=self._job.inputs.get("carried", ()),
            tar_samples=self._tar_samples,
        )
        self._begin(target.first_file)
        with ExitStack() as files:
            if settings["with_copy"]:
                target.copy = files.enter_context(jsonl_writer(target.file(layout.copy_file(self._name, name))))
            export_named(self._name).write(target, self._counted(samples))

    def finish(self) -> None:
        job = self._job
        job.ledger.check_error_budget("exported", self._name, job.runtime["error_share"])
        job.extra_outputs += [path for path in self._files if path.exists() and path not in job.outputs.values()]
        job.facts |= {"format": self._name, "split": layout.split_in(job.wildcards["split"]), **self._counts}
        job.facts["tar_samples"] = {str(path): count for path, count in self._tar_samples.items()}

    def _begin(self, path: Path) -> None:
        """An earlier run's file of that name goes first, as this time there may be nothing to put into it."""
        written.note(self._job.name, [path])
        path.unlink(missing_ok=True)
        self._files.append(path)

    def _counted(self, samples: Iterable[Sample]) -> Iterator[FinalDocument | Pair]:
        for sample in samples:
            errors = self._counts["errors"]
            if not self._job.settings["blur_faces"]:
                # They were found for another recipe of the run.
                for image in [sample.item.use] if isinstance(sample.item, tuple) else sample.item["images"]:
                    image["face_boxes"] = None
            yield sample.item
            if self._counts["errors"] == errors:
                self._step.kept += 1
                self._counts["documents"] += 1
                self._counts["characters"] += sample.characters
                self._counts["images"] += sample.images
                self._counts["tokens"] += sample.tokens
                if isinstance(sample.item, tuple):
                    self._offer_example(sample.id, sample.item)

    def _offer_example(self, sample_id: str, pair: Pair) -> None:
        from tsuzuri.judging import examples

        describe = partial(examples.pair, pair.use, pair.text)
        self._job.ledger.offer_example(f"exported_pairs/{pair.source}", sample_id, describe)

    def _count_error(self, error: ItemError) -> None:
        self._counts["errors"] += 1
        self._step.error_reasons[error.reason] += 1
