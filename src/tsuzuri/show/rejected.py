"""A sample of the documents or images that fail one step."""

import json
from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum
from functools import partial

from tsuzuri.judging.criteria import ERROR_PREFIX
from tsuzuri.judging.examples import masked_url
from tsuzuri.net import outcomes
from tsuzuri.report.histograms import is_ordered
from tsuzuri.report.routes import steps_off_route
from tsuzuri.report.steps import ShownStep
from tsuzuri.report.table import counted
from tsuzuri.show.entries import Block, Entry, Listing, document_entry
from tsuzuri.show.run_tables import RunTables, Verdict, signal_of
from tsuzuri.show.sampling import Draw, Group, Item, sample, shard_by_shard
from tsuzuri.signals.catalogue import FAMILY_OF
from tsuzuri.text.masking import mask_contacts

NEAREST_SHARE = 0.2
_HARMLESS_PIXEL_SIGNALS = ("blankness", "banner")


class Fails(IntEnum):
    ALONE = 0
    WITH_OTHERS = 1
    WITHHELD = 2


def rejected_by(tables: RunTables, draw: Draw, step: ShownStep) -> Listing:
    items, make_entries = (_images, _image_entries) if step.unit == "images" else (_documents, _document_entries)
    groups = sample(items(tables, step), draw)
    sections = _sections(groups, draw.size)
    entries = shard_by_shard(
        (item for members in sections.values() for item in members), partial(make_entries, tables, step)
    )
    failing = sum(group.size for group in groups.values())
    return Listing(
        f"rejected by {step.name}",
        f"{len(entries):,} of the {failing:,} {step.noun}s that fail {step.name}",
        {title: [entries[item] for item in members] for title, members in sections.items()},
        _withheld(groups, step.noun),
    )


def cleaned_by(tables: RunTables, draw: Draw, step: ShownStep) -> Listing:
    """Documents that lost lines at a step of cleaning."""
    groups = sample(_cleaned(tables, step), draw)
    group = groups[Fails.ALONE]
    entries = shard_by_shard(group.drawn, partial(_document_entries, tables, step))
    summary = (
        f"{len(entries):,} of the {group.size + groups[Fails.WITHHELD].size:,} documents that lost lines to {step.name}"
    )
    sections = {"Drawn at random": [entries[item] for item in group.drawn]}
    return Listing(f"cleaned by {step.name}", summary, sections, _withheld(groups, "document"))


def _cleaned(tables: RunTables, step: ShownStep) -> Iterator[Item]:
    for shard in tables.shards:
        lost = tables.removed_lines(shard)
        for row, (verdict, removed) in enumerate(zip(tables.verdicts(shard), lost, strict=False)):
            if removed.junk if step.name == "junk_lines" else removed.recurring:
                group = Fails.WITHHELD if tables.withholds(verdict) else Fails.ALONE
                yield Item(shard, row, verdict["doc_id"], verdict["url"], group)


def _withheld(groups: Mapping[int, Group], noun: str) -> list[str]:
    count = groups[Fails.WITHHELD].size
    return [f"Withheld, for a takedown or a site's opt-out: {counted(count, noun)}."] if count else []


def _sections(groups: Mapping[int, Group], room: int) -> dict[str, list[Item]]:
    """Those that fail only this step come first, as another threshold would keep no others."""
    sections: dict[str, list[Item]] = {}
    for title, group in (
        ("Fail only this step", groups[Fails.ALONE]),
        ("Fail other steps too", groups[Fails.WITH_OTHERS]),
    ):
        nearest = group.nearest[: min(room, max(1, round(room * NEAREST_SHARE)))]
        others = [item for item in group.drawn if item not in nearest][: room - len(nearest)]
        sections |= {
            f"{title} ({group.size:,}): nearest to the threshold": nearest,
            f"{title} ({group.size:,}): drawn at random": others,
        }
        room -= len(nearest) + len(others)
    return sections


def _ordered_signal(step: ShownStep) -> list[str]:
    return [step.criterion["signal"]] if step.criterion and is_ordered(step.criterion) else []


def _item(
    shard: str, row: int, verdict: Verdict, step: ShownStep, is_withheld: bool, off_route: Collection[str] = ()
) -> Item:
    is_alone = sum(name not in off_route for name in verdict["rejected_by"]) <= 1
    group = Fails.WITHHELD if is_withheld else Fails.ALONE if is_alone else Fails.WITH_OTHERS
    distance = None
    if step.criterion and is_ordered(step.criterion) and (value := signal_of(verdict, step.criterion)) is not None:
        distance = abs(value - step.criterion["threshold"])
    return Item(shard, row, verdict["doc_id"], verdict["url"], group, distance)


def _documents(tables: RunTables, step: ShownStep) -> Iterator[Item]:
    names_only = step.name in tables.opt_out_steps
    off_route = steps_off_route(tables.recipe, "text" if step.unit == "texts" else "interleaved")
    for shard in tables.shards:
        for row, verdict in tables.failing(shard, step.name, _ordered_signal(step)):
            is_withheld = "takedown" in verdict["rejected_by"] if names_only else tables.withholds(verdict)
            yield _item(shard, row, verdict, step, is_withheld, off_route)


def _images(tables: RunTables, step: ShownStep) -> Iterator[Item]:
    for shard in tables.shards:
        pages = {verdict["doc_id"]: verdict for verdict in tables.verdicts(shard)}
        for row, verdict in enumerate(tables.image_verdicts(shard, _ordered_signal(step))):
            page = pages[verdict["doc_id"]]
            failed = [_image_step(name) for name in verdict["rejected_by"]]
            if step.name in (failed or ([] if page["in_interleaved"] else ["in_document"])):
                yield _item(shard, row, verdict, step, "takedown" in failed or tables.withholds(page))


def _image_step(name: str) -> str:
    """An image's verdict names how its fetch or its decoding ended, and not those steps."""
    if name in outcomes.REFUSED or name.startswith(ERROR_PREFIX):
        return "fetch" if name.removeprefix(ERROR_PREFIX) in outcomes.DESCRIPTIONS else "decode"
    return name


def _document_entries(tables: RunTables, step: ShownStep, shard: str, rows: list[int]) -> dict[int, Entry]:
    verdicts = tables.whole_verdicts(shard, rows)
    if step.name in tables.opt_out_steps:
        ending = "The text is withheld, as the site opts out."
        return {row: Entry(masked_url(verdict["url"]), ending=ending) for row, verdict in verdicts.items()}
    entries = {row: document_entry(extracted) for row, extracted in tables.extracted(shard, rows).items()}
    failures = tables.image_failures(shard, [verdict["doc_id"] for verdict in verdicts.values()])
    for row, entry in entries.items():
        verdict = verdicts[row]
        _add_rejection(entry, verdict, step)
        entry.facts += [f"in {kind}" for kind in ("interleaved", "text") if verdict.get(f"in_{kind}")]
        for block in entry.blocks:
            if failed := failures.get((verdict["doc_id"], block.url or "")):
                block.marker = f"picture lost to {', '.join(failed)}"
    return entries


def _image_entries(tables: RunTables, step: ShownStep, shard: str, rows: list[int]) -> dict[int, Entry]:
    verdicts = tables.whole_image_verdicts(shard, rows)
    pages = tables.verdicts_by_id(shard, [verdict["doc_id"] for verdict in verdicts.values()])
    safe = {row: verdict["sha256"] or "" for row, verdict in verdicts.items() if _is_safe(tables, verdict)}
    pictures = tables.image_bytes(shard, safe.values()) if safe else {}
    entries = {}
    for row, verdict in verdicts.items():
        page = pages[verdict["doc_id"]]
        absence = "withheld, as it may be unsafe" if verdict["sha256"] else "the run does not have this picture"
        block = Block("image", "", absence, pictures.get(safe.get(row, "")))
        entries[row] = entry = Entry(masked_url(verdict["url"]), blocks=[block])
        _add_rejection(entry, verdict, step)
        if step.name == "in_document":
            entry.finding = f"its page fails {', '.join(page['rejected_by'])}"
        entry.facts.append(f"on {masked_url(page['url'])}")
    return entries


def _is_safe(tables: RunTables, verdict: Verdict) -> bool:
    """Whether the classifiers have passed the picture, and all that it fails is known to say nothing of its content."""
    harmless = {
        criterion["name"]
        for criterion in tables.recipe["images"]
        if (signal := criterion["signal"]) in _HARMLESS_PIXEL_SIGNALS
        or (signal in FAMILY_OF and FAMILY_OF[signal].on == "placed_image")
    }
    return verdict.get("scored") == 1 and harmless.issuperset(verdict["rejected_by"])


def _add_rejection(entry: Entry, verdict: Verdict, step: ShownStep) -> None:
    others = [name for name in verdict["rejected_by"] if name != step.name]
    if step.name not in verdict["rejected_by"]:
        entry.finding = ", ".join(others)
        return
    original = verdict.get("duplicate_of_url") if "duplicate" in step.name else None
    entry.finding = step.finding(
        masked_url(original) if original else step.criterion and signal_of(verdict, step.criterion)
    )
    entry.facts.append(f"also fails {', '.join(others)}" if others else "fails nothing else")
    if step.criterion:
        entry.cause = mask_contacts(json.loads(verdict.get("evidence") or "{}").get(step.criterion["signal"], ""))
