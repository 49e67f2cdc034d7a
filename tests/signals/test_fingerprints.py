from tsuzuri.signals.fingerprints import fingerprint_of


def test_white_space_and_width_change_no_fingerprint():
    first, second, other = (
        fingerprint_of(text, text) for text in ["ガイド1は港へ行く。", "ｶﾞｲﾄﾞ　１は\n港へ 行く｡", "ガイド2は山へ行く。"]
    )
    assert first == second
    assert not first.items() & other.items()


def test_a_text_is_also_known_as_it_was_extracted():
    whole = fingerprint_of("港へ行く。\nトップへ", "港へ行く。\nトップへ")
    assert fingerprint_of("港へ行く。", "港へ行く。\nトップへ")["extracted_hash"] == whole["text_hash"]
    assert set(fingerprint_of(" \n", " \n").values()) == {None}
