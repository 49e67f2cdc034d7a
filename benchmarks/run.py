"""Every benchmark in one command: uv run python -m benchmarks.run DATA WORK [NAME ...]

DATA is the folder with data/ (the real pages and the five-class weights) and bench/. WORK needs 30 GB. Each result is
printed, and written to WORK/<name>.json.
"""

import argparse
import json
import shutil
import sys
import tarfile
from pathlib import Path

from benchmarks import corpora, illustrated_crawl, refilter, whole_job, whole_run, workflow
from benchmarks.timing import PROJECT, timed


class Inputs:
    """Each is made when it is first needed, and kept in the work folder."""

    def __init__(self, data, work, kenlm):
        self._data, self._work, self.kenlm = data, work, kenlm
        self.baseline = data / "bench/baseline.py"
        self.five_class = data / "data/nsfw-five-class"

    def _unpacked(self, name):
        if not (self._work / name).exists():
            with tarfile.open(next((self._data / "data").glob(f"{name}.tar.*"))) as archive:
                archive.extractall(self._work, filter="data")
        return self._work / name

    web_sample = property(lambda self: self._unpacked("web-sample"))
    labelled_pages = property(lambda self: self._unpacked("labelled-pages"))
    crawl_texts = property(lambda self: self._unpacked("crawl-texts"))
    sites = property(lambda self: self._unpacked("sites"))

    site_images = property(lambda self: self.sites / "images")
    sample_images = property(lambda self: self.web_sample / "images")

    def _made(self, name, *options):
        path = self._work / f"{name}.warc.gz"
        if not path.exists():
            timed("uv", "run", self._data / "bench/make_crawl.py", self.web_sample, path, *options)
        return path

    @property
    def crawl(self):
        return self._made("typical", "--languages", "--japanese", self._all_labelled_pages(), "--copies", 4)

    def _all_labelled_pages(self):
        folder, labels = self._work / "all-pages", []
        for pages in (self.labelled_pages, self._unpacked("more-pages")):
            for label in map(json.loads, (pages / "labels.jsonl").read_text(encoding="utf-8").splitlines()):
                labels.append(json.dumps(label | {"file": str(pages / label["file"])}) + "\n")
        folder.mkdir(exist_ok=True)
        (folder / "labels.jsonl").write_text("".join(labels))
        return folder

    @property
    def crawl_with_books(self):
        return self._made("books", "--languages", "--copies", 5)

    @property
    def illustrated_crawl(self):
        """Like `crawl`, with the Japanese pages' pictures on loopback."""
        pages = illustrated_crawl.write_pages(self.labelled_pages, self._work / "illustrated", illustrated_crawl.COPIES)
        return self._made("illustrated", "--languages", "--japanese", pages)

    def japanese_pages(self, with_pictures):
        name = "japanese" if with_pictures else "japanese-bare"
        pages = illustrated_crawl.write_pages(self.labelled_pages, self._work / name, 2, with_pictures)
        return self._made(name, "--japanese", pages, "--japanese-share", 1)


def script(name, *needs, launcher=()):
    """A benchmark that is a program of its own, and prints its result."""

    def run(inputs, _):
        arguments = (getattr(inputs, need) for need in needs)
        program = (
            (*launcher, PROJECT / f"benchmarks/{name}.py") if launcher else (sys.executable, "-m", f"benchmarks.{name}")
        )
        return timed(*program, *arguments, cwd=PROJECT).output.splitlines()

    return run


BENCHMARKS = {
    "workflow": workflow.against_baseline,
    "books": workflow.with_books,
    "datatrove": workflow.against_datatrove,
    "threshold": workflow.changed_threshold,
    "cores": workflow.two_cores,
    "growth": workflow.ten_times_the_input,
    "plan": workflow.whole_crawl_plan,
    "commands": workflow.exports_and_commands,
    "whole_run": whole_run.at_scale,
    "refilter": refilter.against_plain_loop,
    "refilter_content": refilter.with_content_models,
    "corpora": corpora.beside_datatrove,
    "pipeline": corpora.pipeline,
    "fetching": script("fetching"),
    "whole_job": whole_job.against_plain_job,
    "picture": whole_job.one_more_picture,
    "screening": script("screening", "five_class", "site_images", "sample_images"),
    "report": script("report"),
    "extraction": script("extraction_accuracy", "web_sample", "labelled_pages"),
    "sentences": script("sentences", "web_sample", launcher=("uv", "run", "--script")),
    "word_filters": script("word_filters", "web_sample"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(BENCHMARKS)}")
    parser.add_argument(
        "--kenlm", type=lambda path: Path(path).resolve(), help="for `refilter`; default: the toy model"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is named {', '.join(unknown)}")
    work = arguments.work.resolve()
    inputs = Inputs(arguments.data.resolve(), work, arguments.kenlm)
    for name in arguments.names or BENCHMARKS:
        scratch = work / f"scratch-{name}"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True)
        rounded = json.loads(
            json.dumps(BENCHMARKS[name](inputs, scratch)), parse_float=lambda text: float(f"{float(text):.3g}")
        )
        (work / f"{name}.json").write_text(json.dumps(rounded, indent=1))
        print(name, json.dumps(rounded, ensure_ascii=False), flush=True)
        shutil.rmtree(scratch)


if __name__ == "__main__":
    main()
