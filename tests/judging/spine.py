"""The stages from clean to assemble, run in this process on made-up documents and images."""

import hashlib
import io
import uuid
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

from PIL import Image

from tsuzuri.cleaning.settings import removes_lines
from tsuzuri.cleaning.stored import with_removed_lines
from tsuzuri.config.settings import Config
from tsuzuri.core.documents import image_segment, plain_text, text_segment
from tsuzuri.core.job import Job
from tsuzuri.core.ledger import Ledger
from tsuzuri.judging.funnel import funnel
from tsuzuri.planning.corpora import find_corpora
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.plan import Plan, Shard
from tsuzuri.planning.recipes import flat_recipes, for_run, resolved
from tsuzuri.planning.stage import stage_named
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals import catalogue
from tsuzuri.signals.cleaned_texts import signal_rows
from tsuzuri.signals.measuring import Measured
from tsuzuri.storage.schemas import verdicts as tables
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.documents import DOCUMENTS
from tsuzuri.storage.schemas.images import FETCHED, INSPECTED
from tsuzuri.storage.schemas.signals import PERPLEXITIES, SIGNALS

LETTERS = [chr(code) for code in (*range(0x3042, 0x3093), *range(0x4E00, 0x5000))]


def rule(name, signal, reject_if, threshold):
    return {"name": name, "signal": signal, "reject_if": reject_if, "threshold": threshold}


RECIPE = {
    "name": "r",
    "documents": [
        rule("language", "body_japanese", "<", 0.5),
        rule("opted_out", "opted_out", "==", 1),
        rule("adult", "adult_score", ">=", 1),
        rule("too_short", "characters", "<", 100),
    ],
    "without_pictures": [rule("short_text", "characters", "<", 300)],
    "texts": [rule("perplexity", "perplexity_geometric", ">=", 40)],
    "interleaved": [rule("pictures_lost", "lost_picture_share", ">", 0.7)],
    "pairs_despite": ["too_short"],
    "image_urls": [rule("url_too_common", "url_documents", ">=", 10)],
    "images": [rule("nsfw", "porn", ">", 0.5), rule("picture_too_common", "picture_documents", ">=", 10)],
    "duplicates": {"urls": True, "texts": True, "near": 0.75, "recurring_line_pages": 5},
    "drop_captions": True,
    "mask_contacts": True,
}


def random_text(rng, length):
    return "".join(rng.choices(LETTERS, k=length))


def page(url, text, images=(), date="2024", name=None, adult=0, perplexity=10, segments=None, **others):
    """An image is dead if its URL says so, and two URLs that end alike give the same picture."""
    if segments is None and text is not None:
        segments = [*map(text_segment, text.split("\n")), *map(image_segment, images)]
    return {
        "doc_id": name or str(uuid.uuid5(uuid.NAMESPACE_URL, f"{url} {date}")),
        "url": url,
        "date": date,
        "title": "",
        "body_japanese": 1.0,
        "segments": segments,
        "adult_score": adult,
        "perplexity_geometric": perplexity,
        **others,
    }


@dataclass
class Results:
    verdicts: dict
    """By id, as are the next two."""
    text: dict
    interleaved: dict
    picture_uses: list
    image_verdicts: list
    wanted: list
    ledger: Ledger
    funnel: dict


def run_spine(folder, pages, shards=1, recipe=RECIPE, **settings):
    """A recipe that extends a built-in one has its real signals. Any other has those that the pages were given."""
    config = resolved(Config(**{"input": {"warcs": ["x"]}, "recipes": [recipe]} | settings))
    flat, names = for_run(flat_recipes(config)[0], config), [f"s_{number:04d}" for number in range(shards)]
    plan, ledger = Plan(config, False, {flat["name"]: flat}, stamp_lists(config, Stamps())), Ledger()
    plan.shards, plan.corpora = dict.fromkeys(names, Shard("s", 1, False, False)), find_corpora(config.dedup.against)

    def run(stage, inputs, outputs, shard="all"):
        wildcards = {"recipe": flat["name"], "shard": shard, "cleaning": plan.cleaning(flat["name"])}
        wildcards = {name: value for name, value in wildcards.items() if value != "all"}
        files = {name: Path(f"{stage}.{name}") / f"{shard}.parquet" for name in outputs}
        job = Job(
            stage_named(stage).settings(plan, wildcards),
            inputs,
            files,
            wildcards,
            {"memory_mb": 1000, "error_share": 0.01},
        )
        stage_named(stage).run(job)
        ledger.add(job.ledger)
        return {name: [path] for name, path in files.items()}

    def of_all(name):
        return {name: [path for files in stored.values() for path in files.get(name, ())]}

    def rows(table, name):
        return [row for path in sorted(Path(name).glob("*.parquet")) for row in table.read(path)]

    folder.mkdir(parents=True, exist_ok=True)
    with chdir(folder):
        stored = {name: _store(name, pages[number::shards]) for number, name in enumerate(names)}
        for name in names if removes_lines(flat) else ():
            stored[name] |= run("clean", stored[name], ["lines"], name)
        counted = run("count_lines", of_all("lines"), ["recurring"]) if flat["recurring_lines"] else {}
        for number, name in enumerate(names):
            if "extends" in recipe:
                stored[name] |= run("measure", stored[name] | counted, ["signals"], name)
            else:
                stored[name] |= _given_signals(name, stored[name] | counted, pages[number::shards], flat)
            if flat["with_select"]:
                stored[name] |= run("select", stored[name], ["candidates"], name)
        outputs = ["findings", "group_members", "image_uses", "wanted"]
        found = run("index", of_all("documents") | of_all("candidates"), outputs)
        wanted = rows(tables.WANTED_URLS, "index.wanted")
        if flat["with_images"]:
            for name in names if flat["with_text"] else ():
                run("assemble_text", stored[name] | found, ["final"], name)
            found |= run("gather", found | _fetch(row["url"] for row in wanted), ["image_facts"])
        if flat["with_choice"]:
            found |= run("choose", found, ["chosen"])
        for name in names:
            run("assemble", stored[name] | found, ["final", "verdicts", "image_verdicts", "picture_uses"], name)
        finals = rows(tables.FINAL, "assemble.final")
        texts = rows(tables.FINAL, "assemble_text.final") if flat["with_images"] else finals
        return Results(
            {row["doc_id"]: row for row in rows(tables.VERDICTS, "assemble.verdicts")},
            {row["doc_id"]: row for row in texts if row["in_text"]},
            {row["doc_id"]: row for row in finals if row["in_interleaved"]},
            rows(tables.PICTURE_USES, "assemble.picture_uses"),
            rows(tables.IMAGE_VERDICTS, "assemble.image_verdicts"),
            wanted,
            ledger,
            {(unit, step): counts for step, unit, counts in funnel(flat, ledger)},
        )


def _store(shard, pages):
    paths = {name: Path(name) / f"{shard}.parquet" for name in ("documents", "perplexities")}
    with (
        DOCUMENTS.write(paths["documents"]) as documents,
        PERPLEXITIES.write(paths["perplexities"], number_columns(catalogue.PERPLEXITY)) as perplexities,
    ):
        for each in pages:
            documents.add(each)
            perplexities.add(each)
    return {name: [path] for name, path in paths.items()}


def _given_signals(shard, inputs, pages, cleaning):
    path = Path("signals") / f"{shard}.parquet"
    with SIGNALS.write(path, number_columns(["characters", "adult_score"])) as table:
        for given, (document, removed) in zip(pages, with_removed_lines(inputs), strict=True):

            def measure(cleaned, adult=given["adult_score"]):
                return Measured({"characters": len(plain_text(cleaned[0]["segments"])), "adult_score": adult}, {}, None)

            table.add(*signal_rows(SimpleNamespace(steps=[measure]), [(document, removed)], cleaning, True))
    return {"signals": [path]}


def _fetch(urls):
    png, seen = io.BytesIO(), set()
    Image.new("RGB", (2, 2)).save(png, "PNG")
    numbers = {**dict.fromkeys(catalogue.signals_on("header", "pixels"), 0), "scored": 1}
    numbers |= dict.fromkeys(("width", "height", "short_side", "long_side"), 600) | {"aspect_ratio": 1}
    with (
        Path("pack").open("wb") as pack,
        FETCHED.write(Path("fetched.parquet")) as fetched,
        INSPECTED.write(Path("inspected.parquet"), number_columns(numbers)) as inspected,
    ):
        for url in urls:
            if "dead" in url:
                fetched.add({"url": url, "outcome": "not_found"})
                continue
            body = png.getvalue() + url.rpartition("/")[2].encode()
            sha256 = hashlib.sha256(body).hexdigest()
            place = {"sha256": sha256, "path": "pack", "offset": pack.tell(), "length": pack.write(body)}
            fetched.add({"url": url, "outcome": "ok", **place})
            if sha256 not in seen:
                seen.add(sha256)
                inspected.add({"sha256": sha256, "picture": sha256[:16], **numbers})
    return {"fetched": [Path("fetched.parquet")], "inspected": [Path("inspected.parquet")]}
