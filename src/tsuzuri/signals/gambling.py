"""Promotion of gambling for money online. News, travel and games mention casinos too, but offer nothing."""

from collections import Counter

from tsuzuri.signals.family import Family, Measure, Reading, Setup
from tsuzuri.text.normalisation import folded

# Only the trade itself uses these.
_OFFERS = """
入金不要ボーナス 入金ボーナス 初回入金 登録ボーナス ウェルカムボーナス リロードボーナス リベートボーナス フリースピン
フリーベット 賭け条件 出金条件 ボーナスコード カジノボーナス おすすめカジノ カジノランキング 無料予想 的中実績 優良予想
""".split()
_ONLINE_GAMBLING = """
オンラインカジノ オンカジ ネットカジノ ライブカジノ カジノサイト カジノアプリ 仮想通貨カジノ ビットコインカジノ
オンラインスロット ビデオスロット オンラインポーカー オンラインバカラ ライブバカラ ライブディーラー オンラインパチンコ
オンラインパチスロ オンラインギャンブル ブックメーカー スポーツベット スポーツベッティング スポーツブック
ベラジョン インターカジノ カジ旅 ミスティーノ 遊雅堂 カジノシークレット エルドア クイーンカジノ ボンズカジノ
競馬予想サイト 競艇予想サイト 競輪予想サイト
""".split() + ["オンライン カジノ", "online casino"]
_GAMES = """
カジノ casino ギャンブル バカラ ルーレット ブラックジャック ポーカー スロット ジャックポット 賭け ベット額 配当 オッズ
パチンコ パチスロ 馬券 舟券 車券 競馬 競艇
""".split()
_LURES = """
ボーナス 入金 出金 登録 おすすめ オススメ お勧め キャンペーン プロモーション 特典 無料 稼げ 稼ぐ 儲け 勝てる 勝利金 賞金
必勝 攻略 還元率 ペイアウト 今すぐ プレイ 遊べ 楽しめ 魅力 人気 安心 ライセンス 日本語サポート 日本語対応 一攫千金
チャンス ランキング 初心者 進呈 お得 評判
""".split()
_REPORTING = """
逮捕 容疑 摘発 送検 起訴 判決 被告 捜査 警察 警視庁 県警 府警 賭博罪 違法 依存症 法案 国会 政府 規制 被害 借金 取材 報道
""".split()

_ENOUGH_MENTIONS = 2
_ENOUGH_DENSITY = 3 / 1000
_ENOUGH_LURES = 4
_LURES_IN_AN_OFFER = 2


def _prepare(_: Setup) -> Measure:
    from tsuzuri.text.terms import TermFinder

    finder = TermFinder([*_OFFERS, *_ONLINE_GAMBLING, *_GAMES, *_LURES, *_REPORTING])

    def measure(reading: Reading) -> dict[str, float]:
        text = folded(reading.document["title"] + "\n" + reading.text)
        found = Counter(term for term, _, _ in finder.find(text))
        mentions = sum(found[term] for term in (*_OFFERS, *_ONLINE_GAMBLING))
        density = (mentions + sum(found[term] for term in _GAMES)) / len(text)
        lures, offers, reporting = (len(found.keys() & terms) for terms in (_LURES, _OFFERS, _REPORTING))
        selling = max(lures + _LURES_IN_AN_OFFER * offers - reporting, 0)
        return {"gambling_score": min(mentions / _ENOUGH_MENTIONS, density / _ENOUGH_DENSITY, selling / _ENOUGH_LURES)}

    return measure


FAMILY = Family(
    on="document",
    signals={"gambling_score": "Online gambling with offers and praise, less the words of news; 1 or more marks promotion"},
    prepare=_prepare,
)
