from tsuzuri.signals.hashes import hashes_of
from tsuzuri.text.editing import line_hash


def test_white_space_and_width_change_no_hash_of_the_text():
    first, second, other = (
        hashes_of(text, True) for text in ["ガイド1は港へ行く。", "ｶﾞｲﾄﾞ　１は\n港へ 行く｡", "ガイド2は山へ行く。"]
    )
    for name in ("text_hash", "minhash"):
        assert first[name] == second[name] != other[name]


def test_lines_are_hashed_as_public_records_replay_them():
    hashes = hashes_of("Ａ 猫\n\n犬\n Ａ 猫", with_minhash=False)
    assert hashes["line_hashes"] == [line_hash("Ａ 猫"), line_hash("犬")]
    assert hashes["line_lengths"] == [9, 2]
    assert "minhash" not in hashes
    assert hashes_of(" \n", with_minhash=True) == {}
