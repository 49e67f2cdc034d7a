"""The real SigLIP 2, from its hub and through the workflow."""

import gzip
import json
import random

import pytest
import yaml
from PIL import Image, ImageDraw

from tests.archives import prose
from tests.workflow.picture_sites import documented, figure, name_of, site_config
from tests.workflow.running import jobs_run, read_table, run_workflow
from tsuzuri.storage.ledgers import read_record

pytestmark = pytest.mark.slow

MODEL = "google/siglip2-base-patch16-224"
CAPTION, ALT = "白い背景に描かれた赤い円", "Blue な青い四角形"


def shape(draw):
    picture = Image.new("RGB", (320, 240), "white")
    draw(ImageDraw.Draw(picture))
    return picture


PICTURES = {
    "circle": shape(lambda pen: pen.circle((160, 120), 90, "red")),
    "square": shape(lambda pen: pen.rectangle((40, 30, 220, 210), "blue")),
}
SENTENCES = [sentence for seed in range(7) for sentence in prose(random.Random(seed), 1)]
PAGE = [
    "".join(SENTENCES[:3]),
    figure("circle", CAPTION),
    "".join(SENTENCES[3:6]),
    figure("square", alt=ALT),
    SENTENCES[6],
]


def vila_record(folder, recipe):
    (shard,) = (folder / "results" / recipe / "vila").glob("*.jsonl.gz")
    return json.loads(gzip.decompress(shard.read_bytes()))


def embedded(folder, recipe):
    (ledger,) = (folder / "work/ledgers/similarity" / recipe).glob("*.json")
    return dict(read_record(ledger).ledger.tallies.get("embedded", {}))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    pytest.importorskip("torch", reason="needs the extra `similarity`")
    folder = tmp_path_factory.mktemp("similarity")
    config = site_config(folder, {"shapes": PAGE}, PICTURES) | {"exports": ["vila"], "network": {"allow": True}}
    run_workflow(folder, config | {"models": {"similarity": MODEL}})
    yield folder, config
    (folder / "models/similarity" / MODEL / "model.safetensors").unlink()


def reference_cosines(folder, texts):
    """As the model's card shows it: one call of the whole model on the processor's output."""
    import torch
    from transformers import AutoModel, AutoProcessor

    model, processor = (
        kind.from_pretrained(folder / "models/similarity" / MODEL) for kind in (AutoModel, AutoProcessor)
    )
    padding = {"padding": "max_length", "max_length": 64, "return_tensors": "pt"}
    with torch.inference_mode():
        output = model(**processor(text=[text.lower() for text in texts], images=list(PICTURES.values()), **padding))
        cosines = (output.logits_per_image - model.logit_bias) / model.logit_scale.exp()
    return [dict(zip(texts, row, strict=True)) for row in cosines.tolist()]


def test_the_signals_and_the_matrix_are_those_of_the_reference(run):
    folder, _ = run
    record = vila_record(folder, "default")
    assert record["text_list"] == [*SENTENCES[:3], CAPTION, *SENTENCES[3:]]
    circle, square = reference_cosines(folder, [*SENTENCES, CAPTION, ALT])
    for row, cosines in zip(record["similarity_matrix"], (circle, square), strict=True):
        assert row == pytest.approx([cosines[text] for text in record["text_list"]], abs=3e-4)
    rows = {name_of(row["url"]): row for row in read_table(folder, "image_verdicts")}
    signals = ("similarity", "caption_similarity", "alt_similarity")
    assert [rows["circle"][name] for name in signals] == pytest.approx([circle[CAPTION]] * 2 + [None], abs=3e-4)
    nearest = max(square[text] for text in SENTENCES[3:])
    assert [rows["square"][name] for name in signals] == pytest.approx([nearest, None, square[ALT]], abs=3e-4)
    assert circle[CAPTION] > square[CAPTION] and square[ALT] > circle[ALT]
    assert embedded(folder, "default") == {"pictures": 2, "texts": 9}


def test_a_recipe_can_judge_it_and_nothing_is_embedded_twice(run):
    folder, config = run
    config |= yaml.safe_load(documented("Similarity to the text", "yaml"))
    config["recipes"][0]["thresholds"] = {"unrelated": 0.11}
    run_workflow(folder, config)
    assert embedded(folder, "matching") == {}
    assert [row["rejected_by"] for row in read_table(folder, "image_verdicts", "matching")] == [[], ["unrelated"]]
    assert len(vila_record(folder, "matching")["similarity_matrix"]) == 1
    config["recipes"][0]["thresholds"] = {"unrelated": 0.01}
    jobs = jobs_run(run_workflow(folder, config, "--dry-run"))
    assert jobs["assemble"] and not jobs["similarity"]
