import hashlib
from pathlib import Path

import pytest

from tsuzuri.core.job import Job
from tsuzuri.exports.pair_texts import texts_of
from tsuzuri.exports.reading import Share
from tsuzuri.stages import pair
from tsuzuri.storage.schemas.verdicts import PICTURE_USES


def use(picture, alt="", caption=None, host="a.example", page="1"):
    return {
        "doc_id": f"{host} {page}",
        "page_url": f"http://{host}/{page}",
        "host": host,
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


def pairs_of(*shards):
    paths = [Path(f"s_{number:04}.parquet") for number in range(len(shards))]
    for path, uses in zip(paths, shards, strict=True):
        with PICTURE_USES.write(path) as table:
            list(map(table.add, uses))
    job = Job({}, {"picture_uses": paths}, {"paired": Path("paired")}, {}, {"memory_mb": 1000})
    pair.run(job)
    found = [each for path in paths for each in Share("train", 0).pairs(path, Path("paired"))]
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
    assert pairs_of(*([each] for each in reversed(uses)))[0] == found
