"""The content model on model-written texts that it was not fitted to."""

import pytest

from tests.selection.judging_pages import SENTENCES, explained, page, paragraphs, rejected_by
from tsuzuri import Pipeline
from tsuzuri.signals.content import FAULTS

DIARY = "\n".join(SENTENCES)
LESSON = """光合成とは、植物が光のエネルギーを使って、水と二酸化炭素から糖を合成する反応である。\
この反応は葉緑体で起こり、大きく二つの段階に分けられる。
第一の段階では、チラコイド膜にあるクロロフィルが光を吸収し、そのエネルギーによって水が分解される。このとき生じた電子は膜の中を順に受け渡され、その過程でATPが合成される。酸素は、水の分解にともなう副産物として放出される。
第二の段階はカルビン回路と呼ばれ、ストロマで進行する。ここでは酵素の働きによって二酸化炭素が有機物に取りこまれ、先に作られたATPを消費して糖へと還元される。
したがって、光合成の速度は、光の強さ、二酸化炭素の濃度、温度のうち、最も不足している条件によって決まる。これを限定要因という。たとえば曇りの日には、温度を上げても速度はほとんど変化しない。"""
UNFIT = {
    "spam": """青葉町の着物買取ならここしかない！青葉町の着物買取に対応！公式サイトはこちらをクリック。
それゆえ、青葉町の着物買取、査定の振袖を処分するには、たんすの相場が出張買取で、祖母の青葉町の着物買取は高く売れるのでしょうか。
業者の帯が無料なので、成人式の査定を比較して、買取が着物に口コミされています。引っ越しの紬はもちろん、青葉町の着物買取についてお金がなくて困っていたところ、宅配の価値は証紙になります。
ないしは、高額の訪問着、リサイクルの青葉町の着物買取を売りたい時は、専門の評判が状態しますので、まずは査定のスタッフから。
保管が悪い買取でも、青葉町の着物買取の作家物は、お客様の留袖に業者することが、送料の出張をおすすめします。ときには、青葉町の着物買取が面倒な方は、買取の着物を査定してみましょう。""",
    "sexual": """今すぐヤれる相手を探すなら、無料のセックスフレンド募集掲示板がいちばんです。\
欲求不満の人妻や素人の女の子が、毎日たくさん書きこんでいます。
管理人が実際に使って、サクラがいなかった出会い系だけを順位にしました。登録したその夜にホテルへ行けたこともあります。
写真を載せて、割り切った大人の関係を希望していると正直に書くと、返事をもらいやすくなります。風俗より安く遊べるので、ぜひ試してみてください。""",
    "scams": """あなたはクリケットやサッカーの試合に賭けて、本物のお金を獲得する準備ができていますか？\
このプラットフォームは、市場で最も高いオッズを提供しています。\

登録するとすぐに、寛大なボーナスとフリーベットがあなたの口座に追加されます。入金は数秒で完了し、勝利金はいつでも引き出すことができます。
私たちの専門家の予想に従えば、初心者でも毎週勝つことが可能です。今すぐ参加して、あなたの運を試してください！""",
    "catalogue": """折りたたみ踏み台 二段 ホワイト
本体サイズは幅42cm、奥行き48cm、高さ60cmです。収納時の厚さは6cmとなります。
材質は本体がアルミ合金、脚のカバーがポリプロピレンです。重量は約2.4kg、耐荷重は100kgです。
折りたたみ踏み台 三段 ブラック
本体サイズは幅44cm、奥行き62cm、高さ82cmです。天板には滑り止めの加工があります。
重量は約3.6kg、耐荷重は100kgです。生産国は中国で、保証期間はお買い上げから1年間です。
価格は4,980円（税込）で、北海道、沖縄、離島は別途送料がかかります。
※製品の仕様は予告なく変更する場合があります。※モニターにより実際の色と異なって見える場合があります。""",
    "sales_pitch": """お客様の笑顔のために、私たちは最高のサービスをお届けします。
豊富な実績と確かな技術で、あらゆるニーズにお応えいたします。経験豊かなスタッフが、お一人おひとりに最適なプランをご提案いたします。
安心の価格と充実のサポートで、多くのお客様にご満足いただいております。地域に根ざした企業として、これからも信頼にお応えしてまいります。
どんな小さなことでも、まずはお気軽にご相談ください。お見積もりは無料です。皆様からのお問い合わせを、スタッフ一同心よりお待ちしております。""",
}


@pytest.fixture(scope="module")
def default():
    return Pipeline()


@pytest.mark.parametrize("step", UNFIT)
@pytest.mark.parametrize("line_break", ["\n", " "])
def test_an_unfit_text_is_rejected_by_name(default, step, line_break):
    result = default.text(UNFIT[step].replace("\n", line_break))
    assert step in result.rejected_by, {name: result.signals[name] for name in FAULTS}


def test_the_earlier_rules_judge_no_content():
    assert Pipeline("default-0.2").text(DIARY + UNFIT["sales_pitch"]).in_text
    assert not FAULTS.keys() & {each["signal"] for each in Pipeline("default-0.2").recipe["documents"]}


def test_edu_keeps_a_lesson_and_not_a_diary(default):
    edu = Pipeline("edu")
    assert [default.text(text).in_text for text in (LESSON, DIARY)] == [True, True]
    assert [edu.text(text).rejected_by for text in (LESSON, DIARY)] == [[], ["educational_value"]]
    assert (default.text(LESSON).topic, default.text(DIARY).topic) == ("science", "home")


@pytest.mark.parametrize("text", ["。", "a", "𠮷" * 5, "ﷺ" * 5000, "\n \n", "0 " * 50_000], ids=range(6))
def test_any_text_has_scores_in_range(default, text):
    result = default.text(text)
    assert not any(step.startswith("error") for step in result.rejected_by)
    assert all(0 <= (result.signals.get(name) or 0) <= 1 for name in FAULTS)


@pytest.mark.parametrize("body_class", ["home blog", "archive"])
def test_a_front_page_with_whole_posts_is_no_listing(body_class):
    posts = [SENTENCES, LESSON.split("\n")]
    body = "".join(f'<h2><a href="/{n}">記録{n}</a></h2>{paragraphs(post)}' for n, post in enumerate(posts))
    html = page(body, "2024年5月", body_class=body_class, sidebar=60)
    assert rejected_by(html) == [], explained(html)["signals"]
    assert {"archive", "listing"} & {*rejected_by(html, recipe="default-0.2")}
