"""The five-class model with its screen, and the face detector, through the whole workflow."""

import base64
import pickle
import tarfile

import pytest

from tests.images.pictures import decode, scene
from tests.workflow.picture_sites import figure, illustrated, name_of, site_config
from tests.workflow.running import clone_environment, jobs_run, read_table, run_workflow, workflow_clone
from tsuzuri.exports.image_access import with_images
from tsuzuri.images.faces import FaceDetector

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def run(tmp_path_factory, five_class_weights, face_model, portrait):
    folder = tmp_path_factory.mktemp("models")
    pages = {"walk": illustrated(0, figure("portrait", "横を向いた眼鏡の人"), figure("hills"), figure("field"))}
    config = site_config(folder, pages, {"portrait": portrait, "hills": scene(4), "field": scene(5)})
    config["images"]["classifiers"] = ["five_class"]
    config |= {
        "models": {"five_class": str(five_class_weights), "faces": str(face_model)},
        "exports": ["webdataset", "pairs", "vila"],
        "export_options": {"blur_faces": True, "vila_pickles": True},
    }
    run_workflow(folder, config)
    return folder, config


def verdicts(folder, recipe="default"):
    return {name_of(row["url"]): row for row in read_table(folder, "image_verdicts", recipe)}


def test_no_export_shows_a_face(run, face_model):
    folder, _ = run
    results, jpegs = folder / "results/default", {}
    for path in results.rglob("*.tar"):
        with tarfile.open(path) as tar:
            jpegs.setdefault(path.parent.name, []).extend(
                tar.extractfile(member).read() for member in tar if member.name.endswith(".jpg")
            )
    (record,) = (record for path in results.rglob("*.pkl") for record in pickle.loads(path.read_bytes()))
    jpegs["vila"] = [base64.b64decode(image["image_base64"]) for image in record["image_info"]]
    ((_, jpegs["with_images"]),) = with_images(next(results.glob("vila/*.jsonl.gz")))
    assert {name: len(files) for name, files in jpegs.items()} == {
        "webdataset": 3,
        "pairs": 1,
        "vila": 3,
        "with_images": 3,
    }
    detector = FaceDetector(face_model)
    assert not any(len(detector.find(decode(file))) for files in jpegs.values() for file in files)
    assert {name: row["faces"] for name, row in verdicts(folder).items()} == {"portrait": 1, "hills": 0, "field": 0}


def test_a_new_revision_of_a_pixel_family_runs_inspect_again(run, tmp_path):
    folder, config = run
    family = workflow_clone(tmp_path) / "src/tsuzuri/signals/banners.py"
    family.write_text(family.read_text().replace("PixelFamily(", "PixelFamily(revision=99,"))
    due = jobs_run(run_workflow(folder, config, "--dry-run", env=clone_environment(tmp_path)))
    assert (due["inspect"], due["fetch"]) == (1, 0)


def test_quick_scores_say_so_and_a_recipe_without_the_screen_gets_exact_ones(run):
    folder, config = run
    quick = verdicts(folder)["hills"]
    recipe = {"name": "exact", "extends": "default", "quick_nsfw": False}
    plain = {"recipes": [recipe], "exports": ["momiji"], "export_options": {}}
    run_workflow(folder, config | plain | {"models": config["models"] | {"faces": "not-needed.onnx"}})
    exact = verdicts(folder, "exact")["hills"]
    assert (quick["quick_score"], exact["quick_score"], exact["faces"]) == (1, 0, None)
    assert 0 < abs(quick["hentai_or_porn"] - exact["hentai_or_porn"]) < 0.01
