import pytest

from tsuzuri.signals.sources import read_entries


@pytest.mark.parametrize(
    ("line", "terms"),
    [
        ("りんご  # 果物、赤い", ["りんご"]),
        ("りんご＃果物", ["りんご"]),
        ("りんご#果物", ["りんご"]),
        ('"りんご"', ["りんご"]),
        ("りんご,,", ["りんご"]),
        ('"りんご","みかん",  # 果物', ["りんご", "みかん"]),
        ("りんご、みかん， もも\tなし;", ["りんご", "みかん", "もも", "なし"]),
        ("「りんご」「みかん」", ["りんご", "みかん"]),
        ("・りんご", ["りんご"]),
        (",,", []),
        ('"# 果物, 野菜",', ["# 果物, 野菜"]),
        ("「ああ、りんご」", ["ああ、りんご"]),
        ("「神」対応", ["「神」対応"]),
        ("green apple's core", ["green apple's core"]),
        ("C#, 1,000円", ["C#", "1,000円"]),
    ],
)
def test_a_word_list_is_read_as_it_was_meant(tmp_path, line, terms):
    (tmp_path / "terms.csv").write_text(f"# 一覧\n{line}\r\n", encoding="utf-8", newline="")
    assert read_entries({"file": str(tmp_path / "terms.csv")}) == terms


def test_a_list_in_the_config_is_read_alike_and_keeps_its_hashtags():
    assert read_entries(["りんご、みかん", "#もも"]) == ["りんご", "みかん", "#もも"]
