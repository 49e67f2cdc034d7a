"""The stock phrases of the text around an article."""

import re
from bisect import bisect
from enum import IntFlag, auto
from itertools import accumulate

from ahocorasick_rs import AhoCorasick, MatchKind

from tsuzuri.extraction.names import by_word


class Phrase(IntFlag):
    RIGHTS = auto()
    MORE = auto()
    CONTACT = auto()
    SHARE = auto()
    COMMENTS = auto()
    RELATED = auto()
    NEWS = auto()
    CONTENTS = auto()
    BYLINE = auto()
    NAVIGATION = auto()
    ADVERT = auto()
    SYSTEM = auto()
    ADDRESS = auto()
    DATE = auto()
    OPENS_LINKS = auto()
    """The whole block is the heading of a table of contents, of related posts or the like."""
    NOTICE_ONLY = auto()
    """The whole block is said to screen readers alone, or is a notice that a tool puts on every page."""
    POSTED = auto()
    """It may say by whom and when something was posted."""
    PAYWALL = auto()


JUDGED_PHRASES = [str(phrase.name).lower() for phrase in Phrase if phrase <= Phrase.OPENS_LINKS]
"""Those that the networks see."""


# As they read without white space, in lower case.
_WORDS = {
    Phrase.RIGHTS: """copyright © allrights 無断転 禁じます 著作権 poweredby プライバシー 利用規約 個人情報保護
        privacy 版权 転載""",
    Phrase.MORE: """続きを読む 続きを見る 続きはこちら もっと見る もっとみる 詳しくはこちら 詳しく見る 詳細はこちら
        詳細を見る 一覧 こちら readmore viewmore learnmore seemore viewall 更多""",
    Phrase.CONTACT: """問い合わせ 問合せ 問合わせ お気軽に ご予約 予約する web予約 ご相談ください 無料相談 資料請求
        お電話 受付時間 友だち追加 お申し込み お申込 今すぐ contact subscribe signup newsletter""",
    Phrase.SHARE: """シェア ツイート フォロー いいね ブックマーク はてブ 共有 クリックして ポチ ブログ村
        ブログランキング 拍手 share tweet follow facebook twitter pocket instagram 分享""",
    Phrase.COMMENTS: "コメント トラックバック 返信 名無し comment reply 评论",
    Phrase.RELATED: """関連記事 関連する 関連リンク 関連キーワード 関連情報 関連商品 関連ページ 関連項目 あわせて読
        合わせて読 おすすめ記事 おすすめの記事 オススメ記事 人気記事 人気の記事 ランキング 最近の 最新記事
        最新の記事 新着記事 こちらの記事 他の記事 こちらも related popular recent youmay recommend 相关 推荐""",
    Phrase.NEWS: """お知らせ 新着 ニュース 最新情報 更新情報 トピックス ブログ コラム news topics blog information
        what'snew""",
    Phrase.CONTENTS: "目次 もくじ contents 目录",
    Phrase.BYLINE: """投稿者 投稿日 更新日 公開日 最終更新 カテゴリ タグ 書いた人 執筆者 著者 監修 プロフィール
        記事を書 postedby postedon published updated category tags author 责任编辑 来源""",
    Phrase.NAVIGATION: """前の記事 次の記事 前へ 次へ 前のページ 次のページ 戻る トップへ トップページ ページトップ
        ページの先頭 ホーム メニュー サイトマップ 本文へ アーカイブ 検索 ログイン home menu pagetop previous skipto
        search login « » ＞""",
    Phrase.ADVERT: "スポンサー 広告 アフィリエイト プロモーション 楽天市場 amazon sponsor advertis 【pr】 [pr]",
    Phrase.SYSTEM: """javascript cookie ブラウザ 読み込み中 loading adobe acrobat このページ この記事 当サイト
        このサイト""",
    Phrase.ADDRESS: "〒 tel fax 定休日 営業時間 診療時間 休診",
    Phrase.POSTED: """id: id： 名前: 名前： 匿名 ななし 回答者 回答日 質問者 質問日 投稿数 より: より： |url| no.
        通報 違反 秒前 分前 時間前 日前 週間前 月前 年前 sago (月) (火) (水) (木) (金) (土) (日)
        （月） （火） （水） （木） （金） （土） （日）""",
    Phrase.PAYWALL: """会員 有料 購読 残り 全文 続きは 続きを ここから先 読者限定 メンバー プレミアム 文字あり
        本誌 本紙 subscriber membersonly viewtherest""",
}
_PHRASES = by_word(_WORDS)
_PHRASES |= {word: _PHRASES[word] | Phrase.PAYWALL.value for word in ("続きを読む", "続きを見る", "subscribe")}
_PHRASE = AhoCorasick(_PHRASES, MatchKind.LeftmostLongest)
_FLAGS_OF_WORDS = list(_PHRASES.values())
_YEARS = (r"20\d\d", r"19\d\d", r"令和\d\d?", r"平成\d\d?")
# Each alternative opens with a plain character, to which the search then skips.
_DATE = re.compile("|".join([*(rf"{year}[-./年]\d\d?[-./月]" for year in _YEARS), r",(?<=\d,)20\d\d"]))
_CLOSING_TIME = re.compile(r":(?<=[\d日]\d\d:)\d\d\W?(?=\n)|時(?<=日\d\d時)\d\d分\W")
_OPENS_LINKS = re.compile(
    r"""\n[^\w\n]{0,3}(?:
        関連(?:する)?(?:記事|キーワード|タグ|投稿|エントリー?|ニュース|コラム)
        | [あ合併]わ?せて(?:読み|よみ|見)たい(?:記事)?
        | (?:おすすめ|オススメ|人気|最新|最近|新着|その他|他)の?(?:記事|投稿|エントリー?)(?:一覧|ランキング)?
        | 新着
        | こ(?:ちら|んな)の?(?:記事)?も(?:おすすめ|オススメ|どうぞ|読まれています|チェック) | この記事を読んだ.{0,20}
        | (?:この記事の)?(?:目次|もくじ)(?:[^\w\n]?(?:非?表示|閉じる|隠す|開く))? | (?:tableof)?contents
        | (?:この記事を|snsで)?(?:シェア|共有)(?:する)? | スポンサー(?:ド)?リンク | related(?:posts|articles|stories)?
    )[^\w\n]{0,3}(?=\n)""",
    re.VERBOSE,
)
_SCREEN_READER_LINE = re.compile(
    r"""\n(?: [\[［](?:編集|edit)[\]］] | [^\w\n]?(?:
        ここから(?:本文|.{0,9}メニュー)です | (?:本文|.{0,9}メニュー)は?ここまで(?:です)?
        | 本文へ(?:移動|スキップ)?(?:します)?
    )[^\w\n]? )(?=\n)""",
    re.VERBOSE,
)
_NOTICE = re.compile(
    r"""\W{0,3}(?:
        (?:上記の|この)広告は.{0,12}更新.{0,9}ブログに表示.{0,32}
        | (?:pr\W?)?(?:当|本|この)(?:サイト|ブログ|ページ|記事)(?:内の?|の?リンク)?[にで]?は、?(?:一部に?)?
          (?:アフィリエイト(?:広告|リンク|プログラム)?|プロモーション|広告)(?:[(（].{0,12}[)）])?
          (?:を(?:利用|使用|掲載)して(?:い|おり)|を含(?:み|んでい)|が含まれ(?:てい)?)(?:ます|る場合があります)
        | この記事が(?:気に入ったら|参考になったら).{0,24}
        | pdf.{0,12}をご覧(?:いただく|頂く|になる).{0,12}adobe.*
        | [^。]*送料.{0,4}[)）][(（]20\d\d/[\d/:]{3,10}時点[)）](?:感想[(（]\d+件[)）])?
    )\W{0,3}""",
    re.VERBOSE,
)
_MAY_BE_NOTICE = int(Phrase.ADVERT | Phrase.SYSTEM | Phrase.SHARE | Phrase.DATE)
_DATE_FLAG, _OPENS_FLAG, _NOTICE_ONLY_FLAG = map(int, (Phrase.DATE, Phrase.OPENS_LINKS, Phrase.NOTICE_ONLY))
_EDGE = 30
_LONGEST_NOTICE = 200


def phrases_in(texts: list[str]) -> list[int]:
    """For each text, given without white space, the phrases near its start or its end. One search serves them all."""
    lines = [text if len(text) <= 2 * _EDGE else f"{text[:_EDGE]} {text[-_EDGE:]}" for text in texts]
    page = "\n".join(["", *lines, ""]).replace("İ", "I").lower()  # The one letter whose lower case is longer.
    starts = list(accumulate([len(line) + 1 for line in lines], initial=0))
    found = [0] * (len(texts) + 1)
    for word, start, _ in _PHRASE.find_matches_as_indexes(page):
        found[bisect(starts, start)] |= _FLAGS_OF_WORDS[word]
    for pattern, flag in ((_DATE, _DATE_FLAG), (_CLOSING_TIME, Phrase.POSTED.value), (_OPENS_LINKS, _OPENS_FLAG)):
        for match in pattern.finditer(page):
            found[bisect(starts, match.start())] |= flag
    for match in _SCREEN_READER_LINE.finditer(page):
        found[bisect(starts, match.start())] = _NOTICE_ONLY_FLAG
    return [
        _NOTICE_ONLY_FLAG if flags & _MAY_BE_NOTICE and _is_notice(text) else flags
        for text, flags in zip(texts, found[1:], strict=True)
    ]


def _is_notice(text: str) -> bool:
    return len(text) <= _LONGEST_NOTICE and _NOTICE.fullmatch(text.lower()) is not None
