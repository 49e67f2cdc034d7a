"""Which pictures stay with their text, and which documents stay with their pictures."""

import pytest
import yaml
from PIL import Image

from tests.images.pictures import encode, lettered, scene, screenshot, title_card
from tests.workflow.picture_sites import documented, figure, illustrated, name_of, site_config
from tests.workflow.running import read_momiji, read_table, run_workflow

pytestmark = pytest.mark.slow

PICTURES = {
    "wide": screenshot(),
    "advert": lettered(Image.new("RGB", (970, 250), "crimson")),
    "step1": screenshot((600, 400)),
    "step2": screenshot((600, 400), last_word="failed"),
    "photo": scene(1),
    "thumbnail": scene(1).resize((240, 180)),
    "cropped": scene(2).crop((32, 0, 320, 240)),
    "night": scene(3).point(lambda level: level // 10),
    "card": title_card(),
    "other-card": title_card((800, 450), "teal", "white"),
    "snapshot": scene(4),
    **{f"scene{number}": scene(10 + number) for number in range(12)},
    **{f"tiny{number}": scene(number, (40, 40)) for number in range(3)},
}


PAGES = {
    "mixed": illustrated(
        0,
        figure("wide", "端末に出た導入の記録"),
        figure("advert", "春の売り出しのお知らせ"),
        *map(figure, ("step1", "step2", "photo", "thumbnail", "cropped", "night")),
    ),
    "broken-guide": illustrated(1, *map(figure, ("gone1", "scene0", "gone2", "gone3"))),
    "decorated": illustrated(2, *map(figure, ("tiny0", "scene1", "tiny1", "tiny2"))),
    "thinned-album": illustrated(3, figure("scene2"), "".join(map(figure, ("gone4", "gone5", "gone6", "gone7")))),
    "title-only": illustrated(5, figure("card")),
    "title-and-photo": illustrated(6, figure("other-card"), figure("snapshot")),
    "gallery": illustrated(4, "".join(figure(f"scene{number}") for number in range(3, 12))),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    config = site_config(folder, PAGES, PICTURES) | yaml.safe_load(documented("A signal of your own", "yaml"))
    (folder / "my_pictures.py").write_text(documented("A signal of your own", "python"))
    (folder / "benchmark.jpg").write_bytes(encode(scene(2), "JPEG"))
    config["images"]["exclude"] = ["benchmark.jpg"]
    config["recipes"].append("abeja")
    run_workflow(folder, config | {"exports": ["momiji"]})
    return folder


def image_verdicts(run, recipe):
    return {name_of(row["url"]): row for row in read_table(run, "image_verdicts", recipe)}


def test_each_picture_is_dropped_for_its_own_reason(run):
    rows = image_verdicts(run, "bright")
    assert {name: rows[name]["rejected_by"] for name in list(PICTURES)[:8]} == {
        "wide": [],
        "advert": ["banner"],
        "step1": [],
        "step2": [],
        "photo": [],
        "thumbnail": ["repeated_picture"],
        "cropped": ["excluded"],
        "night": ["too_dark"],
    }
    assert rows["night"]["brightness"] < 0.1 < 0.9 < rows["wide"]["brightness"]


def test_abeja_still_goes_by_proportions_and_the_hash(run):
    rows = image_verdicts(run, "abeja")
    assert [rows[name]["rejected_by"] for name in ("wide", "step2")] == [["too_wide"], ["repeated_picture"]]


def test_a_caption_goes_with_its_picture(run):
    (text,) = (record["text"] for record in read_momiji(run, "bright") if name_of(record["url"]) == "mixed")
    assert "端末に出た導入の記録" in text
    assert "春の売り出し" not in text


def test_galleries_broken_guides_and_lone_title_cards_are_not_interleaved(run):
    rows = {name_of(row["url"]): row for row in read_table(run, "verdicts", "bright")}
    shown = ("rejected_by", "pictures", "lost_picture_share", "lost_step_share")
    assert {name: [row[key] for key in shown] for name, row in rows.items()} == {
        "mixed": [[], 4, 2 / 6, 0],
        "broken-guide": [["pictures_lost"], 1, 0.75, 0.75],
        "decorated": [[], 1, 0, 0],
        "thinned-album": [[], 1, 0.8, 0],
        "title-only": [["title_card"], 1, 0, 0],
        "title-and-photo": [[], 2, 0, 0],
        "gallery": [["gallery"], 9, 0, 0],
    }
