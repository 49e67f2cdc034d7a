import hashlib
from pathlib import Path

import pytest

from tests.exports.documents import picture, stored, write
from tsuzuri.core.job import Job
from tsuzuri.core.splits import side, split_key
from tsuzuri.exports.pair_texts import Pair, texts_of
from tsuzuri.exports.reading import ShardFiles, samples_of
from tsuzuri.stages import pair
from tsuzuri.storage import scratch
from tsuzuri.storage.schemas.verdicts import PICTURE_USES

HOSTS = {side(split_key(f"http://h{number}.example/", ""), 0.5): f"h{number}.example" for number in range(20)}


def use(picture, alt="", caption=None, host="a.example", page="1"):
    return {
        "doc_id": f"{host} {page}",
        "page_url": f"http://{host}/{page}",
        "host": host,
        "split_key": split_key(f"http://{host}/", ""),
        "title": "今年も港のお祭りに行ってきました | 海の日記",
        "url": f"http://{host}/{picture}.jpg",
        "sha256": hashlib.sha256(picture.encode()).hexdigest(),
        "alt": alt,
        "caption": caption,
    }


@pytest.mark.parametrize(
    "alt",
    [
        *(
            "",
            "画像",
            "写真 ２",
            "アイキャッチ画像",
            "クリックで拡大します",
            "IMG_0012",
            "港の朝.JPG",
            "Harbour at dawn",
        ),
        *(
            "f:id:minato:20240301p:plain",
            "ご予約はこちら",
            "今がチャンス！",
            "会社のロゴ",
            "電話 [PHONE]",
            "出典：港の新聞",
        ),
        *("今年も港のお祭りに行ってきました", "港" * 301),
    ],
)
def test_an_alt_text_that_describes_nothing_is_not_taken(alt):
    assert texts_of(use("a", alt)) == {}


@pytest.mark.parametrize(
    ("written", "paired"),
    [
        ("※ 画像は盛付例です。", None),
        ("写真はイメージです", None),
        ("実際の商品と色が異なる場合があります。", None),
        ("１，９８０円（税込）", None),
        ("3万5000円のコート", None),
        ("型番XK200の掃除機", None),
        ("鯛の塩焼き（写真はイメージです）", "鯛の塩焼き"),
        ("鯛の塩焼き ※器は付きません", "鯛の塩焼き"),
        ("写真はイメージです。窓から見える海。", "窓から見える海。"),
        ("まぐろ丼：￥１，２００（税込）", "まぐろ丼"),
        ("りんごのタルト 1個 450円〜", "りんごのタルト"),
        ("苺のケーキ。お値段は500円。", "苺のケーキ。"),
        ("【品番：AB-12】木のさじ", "木のさじ"),
        ("木のさじ WS-10234 売り場の棚", "木のさじ 売り場の棚"),
        *((text, text) for text in ("D51 498号機", "E233系の先頭車両", "五円玉と500円玉", "港まつりExpo2024の会場")),
    ],
)
@pytest.mark.parametrize("source", ["alt", "caption"])
def test_notices_prices_and_product_codes_are_no_part_of_a_pair(written, paired, source):
    assert texts_of(use("a", **{source: written})) == ({source: paired} if paired else {})


def pairs_of(*shards, validation_share=0, split="train", earlier=()):
    paths = [Path(f"s_{number:04}.parquet") for number in range(len(shards))]
    for path, uses in zip(paths, shards, strict=True):
        with PICTURE_USES.write(path) as table:
            list(map(table.add, uses))
    runtime = {"memory_mb": 1000, "error_share": 0.2}
    inputs, outputs = (
        {"picture_uses": paths, "earlier": earlier},
        {name: Path(name) for name in ("paired", "fingerprints")},
    )
    job = Job({"validation_share": validation_share}, inputs, outputs, {}, runtime)
    pair.run(job)
    files = (ShardFiles(path, Path("paired")) for path in paths)
    found = [sample.item for each in files for sample in samples_of(each, "pairs", split, validation_share)]
    return sorted((each.use["page_url"], each.text, each.source) for each in found), job.ledger.steps["pairs"]


def test_captions_come_first_repeated_texts_go_and_equal_pairs_come_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    uses = [
        use("a", "朝の港", "漁から\n戻る船"),
        use("b", "灯台の階段", "DSC_01.jpg"),
        use("b", "灯台の 階段", host="b.example"),
        use("c"),
        *(use(f"d{number}", f"みなと歯科 {number}", page=str(number)) for number in range(3)),
        use("e", "みなと歯科", host="c.example"),
    ]
    found, steps = pairs_of(uses)
    assert [each[2] for each in found].count("caption") == 1
    assert sorted(text.replace(" ", "") for _, text, _ in found) == ["みなと歯科", "漁から戻る船", "灯台の階段"]
    assert [(name, step.entered, step.rejected) for name, step in steps.items()] == [
        ("pair_text", 8, 1),
        ("repeated_text", 7, 3),
        ("duplicate_pair", 4, 1),
    ]
    monkeypatch.setattr(scratch, "PART_SHARE", 3e-7)  # Three parts.
    assert pairs_of(*([each] for each in reversed(uses)))[0] == found


def test_no_picture_is_on_both_sides_of_the_split(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    uses = [
        use("shared", "朝の港", host=HOSTS["validation"]),
        use("shared", "港に戻る船", host=HOSTS["train"]),
        use("shown without a text", host=HOSTS["validation"]),
        use("shown without a text", "岬の灯台", host=HOSTS["train"]),
        use("own", "市場の鮪", host=HOSTS["train"]),
    ]
    training, steps = pairs_of(uses, validation_share=0.5)
    assert [text for _, text, _ in training] == ["市場の鮪"] and steps["validation_picture"].rejected == 2
    assert [text for _, text, _ in pairs_of(uses, validation_share=0.5, split="validation")[0]] == ["朝の港"]


@pytest.mark.parametrize("kept", ["fingerprints", "tar"])
def test_pairs_and_their_split_hold_across_releases(tmp_path, monkeypatch, kept):
    monkeypatch.chdir(tmp_path)
    first = use("a", "朝の港", host=HOSTS["train"])
    pairs_of([first], validation_share=0.5)
    if kept == "tar":
        first |= stored(tmp_path, picture()) | {"date": None, "signals": {}}
        write(tmp_path, "pairs", [Pair(first, "朝の港", "alt")])
    earlier = Path("pairs/s_0000-0000.tar") if kept == "tar" else Path("fingerprints").rename("earlier")
    same = {"sha256": first["sha256"]}
    uses = [use("a", "朝の港", host="new.example") | same, use("a", "船と鴎", host=HOSTS["validation"]) | same]
    found, steps = pairs_of(
        [*uses, use("b", "岬の灯台", host=HOSTS["validation"])],
        validation_share=0.5,
        split="validation",
        earlier=[earlier],
    )
    assert [text for _, text, _ in found] == ["岬の灯台"]
    assert steps["earlier_pair"].rejected == steps["validation_picture"].rejected == 1


def test_a_picture_that_breaks_the_choice_of_its_text_is_an_error_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found, steps = pairs_of([use("a", "朝の港に戻ってくる白い漁船と鴎") | {"title": None}, use("b", "岬の灯台")])
    assert len(found) == 1 and (steps["pair_text"].entered, steps["pair_text"].errors) == (2, 1)
