"""Inspect: the size, hashes and scores of each distinct image in one bucket of checksums."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tsuzuri.core import partitions
from tsuzuri.core.documents import Signals
from tsuzuri.core.job import Job, Wildcards
from tsuzuri.images.error_budget import ErrorBudget
from tsuzuri.judging.criteria import Criterion, failed_criteria
from tsuzuri.planning.stage import Needs, Stage, each_bucket
from tsuzuri.signals import catalogue, own, pictures
from tsuzuri.storage.checksums import canonical_json

if TYPE_CHECKING:
    from tsuzuri.images.exclusion import ExclusionList
    from tsuzuri.images.inspector import Findings
    from tsuzuri.images.measurements import Measurement
    from tsuzuri.images.scoring import Scorer
    from tsuzuri.planning.plan import Plan

_ON_DEMAND = {name for name in catalogue.signals_on("pixels") if catalogue.FAMILY_OF[name].on_demand}


class Settings(TypedDict):
    bucket: int
    buckets: int
    on_demand: list[str]
    """The signals that are measured only because the run uses them."""
    classifiers: dict[str, str]
    """Each model's checksum."""
    screened_criteria: list[Criterion] | None
    """Every recipe's criteria on the five-class scores, or None if all scores must be exact."""
    size_criteria: list[list[Criterion]]
    """Each recipe's. An image is decoded if one of them accepts it."""
    face_model: str | None
    blur_faces: bool
    own_signals: dict[str, own.OwnSignal]
    exclude: str
    exclude_images: list[str]


def settings(plan: Plan, wildcards: Wildcards) -> Settings:
    from tsuzuri.planning.used_signals import used_image_signals

    sizes = {canonical_json(recipe["image_sizes"]): recipe["image_sizes"] for recipe in plan.recipes.values()}
    return {
        "bucket": int(wildcards["bucket"]),
        "buckets": len(plan.buckets),
        "on_demand": sorted(name for name in used_image_signals(plan) if name in _ON_DEMAND),
        "classifiers": {name: plan.models[name].checksum for name in plan.config.images.classifiers},
        "screened_criteria": _screened_criteria(plan),
        "size_criteria": [sizes[key] for key in sorted(sizes)],
        "face_model": plan.models["faces"].checksum if "faces" in plan.models else None,
        "blur_faces": any(plan.release(name).options.blur_faces for name in plan.recipes),
        "own_signals": own.reading(plan.lists["signals"], "image"),
        "exclude": plan.images.exclude_stamp,
        "exclude_images": plan.images.exclude,
    }


def _screened_criteria(plan: Plan) -> list[Criterion] | None:
    """The screen's margin was measured on the published weights, and says nothing of others."""
    from tsuzuri.config.recipe import Recipe
    from tsuzuri.planning.models import published_checksum

    model = plan.models.get("five_class")
    is_allowed = all(isinstance(recipe, Recipe) and recipe.quick_nsfw for recipe in plan.config.recipes)
    if not (is_allowed and model and model.checksum == published_checksum("five_class")):
        return None
    criteria = (criterion for recipe in plan.recipes.values() for criterion in recipe["images"])
    return sorted((each for each in criteria if each["signal"] in pictures.FIVE_CLASS.signals), key=canonical_json)


def run(job: Job[Settings]) -> None:
    from tsuzuri.images.bucket import distinct_images
    from tsuzuri.images.decoding import ERRORS
    from tsuzuri.images.exclusion import read_exclusions
    from tsuzuri.images.inspector import Inspector
    from tsuzuri.images.measurements import UsersSignal
    from tsuzuri.storage.schemas.columns import number_columns
    from tsuzuri.storage.schemas.images import INSPECTED

    settings = job.settings

    def accepts_size(size: Signals) -> bool:
        return any(not failed_criteria(criteria, size) for criteria in settings["size_criteria"])

    own_signals = [UsersSignal(name, signal) for name, signal in settings["own_signals"].items()]
    measurements = [*_built_in_measurements(job), *own_signals]
    inspector = Inspector(measurements, _scorers(job), accepts_size, job.phase)
    with job.phase("exclusions"):
        exclusions = read_exclusions([Path(path) for path in settings["exclude_images"]])
    bucket = job.inputs["fetched"], partitions.in_bucket(settings["bucket"], settings["buckets"])
    total = sum(1 for _ in distinct_images(*bucket))
    columns = number_columns({**catalogue.signals_on("header", "pixels"), **settings["own_signals"]})
    budget = ErrorBudget("inspect")
    with INSPECTED.write(job.outputs["inspected"], columns) as table:
        for found in job.progress(inspector.inspect(distinct_images(*bucket), job.threads), "images", total):
            row: dict[str, object] = {"sha256": found.ref["sha256"], "error": found.error, "scored": 0.0, **found.size}
            if found.is_wanted and not found.error:
                row |= _pixel_columns(found, measurements, exclusions, settings["blur_faces"])
            table.add(row)
            job.ledger.tally("inspection", found.outcome)
            if found.is_wanted and found.error not in ERRORS:  # Bad bytes are no fault of the job's.
                budget.count(found.error)
        for signal in own_signals:
            signal.measurer.check()
        budget.check(job.runtime["error_share"])


def _built_in_measurements(job: Job[Settings]) -> list[Measurement]:
    """The appearance comes first."""
    from tsuzuri.images.measurements import Appearance, BuiltInSignals, Faces

    found: list[Measurement] = [Appearance()]
    for family in catalogue.FAMILIES:
        is_used = not family.on_demand or family.signals.keys() & job.settings["on_demand"]
        if isinstance(family, pictures.PixelFamily) and is_used:
            found.append(BuiltInSignals(family))
    if checksum := job.settings["face_model"]:
        found.append(Faces(Path(job.runtime["models"]["faces"]), checksum))
    return found


def _scorers(job: Job[Settings]) -> list[Scorer]:
    from tsuzuri.images.classifiers import CLASSIFIERS
    from tsuzuri.images.scoring import Scorer, ScreeningScorer

    scorers: list[Scorer] = []
    for name, checksum in job.settings["classifiers"].items():
        classifier = CLASSIFIERS[name](Path(job.runtime["models"][name]))
        if name == "five_class" and (criteria := job.settings["screened_criteria"]) is not None:
            scorers.append(ScreeningScorer(classifier, checksum, partial(_passes_clearly, criteria)))
        else:
            scorers.append(Scorer(classifier, checksum))
    return scorers


def _passes_clearly(criteria: list[Criterion], quick_scores: Signals) -> bool:
    from tsuzuri.images.scoring import is_far

    are_far = all(is_far(quick_scores[each["signal"]], each["threshold"]) for each in criteria)
    return are_far and None not in quick_scores.values() and not failed_criteria(criteria, quick_scores)


def _pixel_columns(
    found: Findings, measurements: list[Measurement], exclusions: ExclusionList, blur_faces: bool
) -> dict[str, object]:
    from tsuzuri.images.appearance import COARSE_BYTES

    appearance = found.measured[measurements[0]]
    scores = {name: value for signals in found.scores.values() for name, value in signals.items()}
    measured = {name: value for each in measurements for name, value in found.measured[each].items()}
    face_boxes = measured.pop("face_boxes", b"").rstrip(b"\0")
    return {
        "picture": appearance["hash"][:COARSE_BYTES].hex(),
        "face_boxes": face_boxes if face_boxes and blur_faces else None,
        "scored": float(found.is_scored),
        "quick_score": None if scores.get("porn") is None else 0.0,
        "excluded": float(exclusions.matches(appearance["hash"], appearance["inner_hash"])),
        **scores,
        **measured,
    }


STAGE = Stage(
    run=run,
    settings=settings,
    untracked=["exclude_images"],
    revision=3,
    measures=["header", "pixels"],
    libraries=catalogue.libraries_on("pixels"),
    tools=["pyarrow", "numpy", "onnx", "stringzilla"],
    environment="inspect",
    needs=Needs(4000, 2, "bucket", threads=8),
    ledger="inspect/{bucket}",
    jobs=each_bucket,
)
