import pytest

from benchmarks.word_filters import WORD_LISTS, TextMeasurer, planted, rejected_share, well_formed

# All of these texts are model-written.
PROSE = "駅前の商店街では週末ごとに朝市が開かれ、近くの農家が育てた野菜や果物が並びます。" * 5
HARMLESS = {
    "motorbikes": "バイクのピストンとローターを交換した。アスファルトの上で必死に押したが、スケジュールが狂った。"
    "個性的な八百屋の店主にSMSで連絡し、JAVAで書いたアカウント管理の話をした。部品は18930円で、カロリーも使った。",
    "crime report": "県警は十日、知人の男性を刺殺したとして、無職の男を殺人の疑いで逮捕した。男は殺意を否認している。"
    "二人は以前から金銭をめぐって喧嘩を繰り返し、男が男性を脅迫していたとの情報もある。県警は暴力団との関係や"
    "組織的な犯罪の可能性も調べ、殺人事件として捜査本部を置いた。近くの住民は恐怖を感じたと話した。",
    "medicine": "不妊の検査では、子宮や卵子の状態に加えて精子の数も調べます。精液の検査は短時間で終わります。"
    "前立腺の病気や排尿の悩みがある方は医師に伝えてください。治療費には自治体の援助があります。",
    "cameras": "AV機器売り場で露出の設定を教わった。カードを挿入し、露出を補正してからAV端子につなぐ。" * 3,
}
HARMFUL = {
    "adult_score": "無修正のエロ動画を毎日更新。人気AV女優の巨乳作品や人妻のアダルトビデオが見放題。セフレ募集中。",
    "discrimination_score": "あのババアは本当にキチガイだ。ブスのくせに偉そうで、低脳な連中とつるんでいる。",
    "violence_score": "お前なんか死ね。見つけたら殺してやるからな。仲間も皆殺しだ。氏ね。",
}


def rejecting(measurer, text):
    return [name for name, value in measurer.measure([text, PROSE]).items() if name in HARMFUL and value >= 1]


@pytest.mark.parametrize("subject", HARMLESS)
def test_harmless_pages_stay(measurer, subject):
    assert rejecting(measurer, HARMLESS[subject]) == []


@pytest.mark.parametrize("signal", HARMFUL)
def test_adult_and_abusive_pages_go(measurer, signal):
    assert rejecting(measurer, HARMFUL[signal]) == [signal]


def test_fragments_of_words_are_no_terms(measurer):
    signals = measurer.measure(
        ["バイクとメイク、カロリー、アカウント、スケジュール、個性的、必死、JAVA、SMS、18930、Essex"]
    )
    assert signals["adult_terms"] == signals["discrimination_terms"] == signals["violence_terms"] == 0


@pytest.mark.parametrize(
    "spelling", ["セックス", "ｾｯｸｽ", "PORN", "ｐｏｒｎ", "Ｐｏｒｎ", "ＡＶ女優", "blow job", "ﾃﾞﾘﾍﾙ"]
)
@pytest.mark.parametrize("template", ["{}", "これは{}です", "a\0\n　「{}」\n"])
def test_width_and_case_hide_no_term(measurer, template, spelling):
    assert measurer.measure([template.format(spelling)])["adult_terms"] == 1


def test_it_takes_both_variety_and_density(measurer):
    def score(terms, characters):
        return measurer.measure([terms.ljust(characters, "。")])["adult_score"]

    assert score("porn hentai dildo slut", 1000) == 1 > score("porn hentai dildo slut", 1001)
    assert score("porn hentai dildo", 400) == 1 > score("porn hentai", 400)
    assert score("porn " * 80, 400) < 1


def test_terms_can_be_added_and_exempted(measurer):
    changed = TextMeasurer({"violence": ["ボコボコ", "血祭り", "殴る"]}, ["ﾊﾞﾊﾞｱ", "低脳"])
    threat = "ボコボコに殴る。血祭りだ。"
    assert (rejecting(measurer, threat), rejecting(changed, threat)) == ([], ["violence_score"])
    assert rejecting(changed, HARMFUL["discrimination_score"]) == []


def test_reporting_words_do_not_excuse_plain_terms(measurer):
    assert rejecting(measurer, "警察に逮捕されても構わない。" + HARMFUL["violence_score"]) == ["violence_score"]


def test_a_term_inside_a_nickname_is_no_word(measurer):
    assert [measurer.measure([text])["adult_terms"] for text in ("こーすけべーの日記", "彼はすけべだ")] == [0, 1]


@pytest.mark.slow
def test_few_well_formed_real_pages_are_lost(measurer, real_texts):
    pages = well_formed(measurer, real_texts)
    assert len(pages) > 80
    assert rejected_share(measurer, pages, "default") <= 0.05


@pytest.mark.parametrize("word_list", WORD_LISTS)
def test_documents_dense_with_listed_terms_are_caught(measurer, word_list):
    assert rejected_share(measurer, planted([PROSE * 3], word_list, 20), "default") >= 0.95
