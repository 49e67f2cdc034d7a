"""What a caption or an alt text says about its picture, without the shop's notices, prices and product codes."""

import re

from tsuzuri.text.normalisation import folded

LONGEST = 300
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー々一-鿿]")
_ADDRESS = re.compile(r"\.(jpe?g|png|gif|webp|avif|heic|bmp)\b|https?://|f:id:|\[(email|phone)\]")
# Words that only say that there is a picture, where it stands, or what part of a site or a task it belongs to.
_FILLER = re.compile(
    "画像|写真|イメージ|イラスト|フォト|図|サムネイル|サムネ|アイキャッチ|スクリーンショット|スクショ|キャプチャ|"
    "スライダー|スライド|メイン|トップ|ヘッダー|ビジュアル|背景|ギャラリー|サンプル|ダミー|無題|名称未設定|"
    "ダウンロード|参考|説明|記事|商品|紹介|プロフィール|ピックアップ|おすすめ|お知らせ|ご?あいさつ|ご?挨拶|ご?案内|"
    "アクセス|コンセプト|ポイント|ステップ|拡大|クリック|タップ|できます|します|すると|して|その|枚目?|全|準備中|"
    "ブログ|カテゴリー?|イベント|キーワード|公式|サイト|ホーム|ページ|サービス|サポート|企業|会社|概要|情報|一覧|"
    "準備|完成|完了|結果|様子|作業|手順|確認|設定|追加|機能|変更|比較|特徴|全体|詳細|続き|おまけ|まとめ|こんな|感じ|"
    "内容|資料|予約|相談|必須|価格|料金|電話|再生|閉じる|限定|人気|新着|各種|なし|無し|あり|ません|です|の|で|が"
)
# A link's label, an advertisement or a credit.
_NOT_A_DESCRIPTION = re.compile(
    "こちら|コチラ|問い?合わ?せ|ご予約|ご購入|詳しくは|ブックマーク|ランキング参加|ブログ村|バナー|ロゴ|ボタン|アイコン|"
    "(詳細|続き|もっと)を?(見|読)|(ウィンドウで|本文を)開|募集中|受付中|javascript|"
    "自動的に生成|画像のようです|alt ?属性|[|]|"
    "^[(※]?(写真|画像)?(出典|引用元?|提供|撮影|参照)[ :]|^(image|photo|写真|画像) ?(:|by )|^©"
)
# An alt text that addresses the reader is the lettering of a banner, and one that names a topic is a link's label.
_LETTERING = re.compile(
    "[!?]|ください|ましょう|ません|((?<!てい)ます|[^んな]のです|たい|して|なら|について|[をへ])[。…]*$|([、…]|[にも]。)$"
)

# What shops and papers write under any picture: that it is an example, may differ, or is no longer for sale.
_NOTICE = re.compile(
    "(盛り?付け?|調理|使用|着用|設置|施工|参考)(の一?)?(例|イメージ)(です|で[、あ]|にな|とな)|^\\W*(盛り?付け?|調理)例\\W*$|"
    "(写真|画像|イラスト|動画)は.{0,20}(イメージ|一例|例です|サンプル|見本|参考|ものです|人前)|イメージ(写真|画像|図)?(です|にな|とな)|"
    "(実際|実物|現物|本文).{0,20}(異な|関係)|場合が(あり|ござい)|含まれ(ません|て(おり|い)ません)|付属しません|ご了承|無断転[載用]|"
    "売り?切れ|完売|品切れ|在庫(あり|なし|切れ|限り|僅|わずか|残)|入荷待ち|販売終了|送料|sold ?out|"
    "クリック(で|して|すると)拡大"
)
_AMOUNT = r"\d[\d,，.]*(?:[万千][\d,，]*)*"
_TAX = r"[(（]?[+＋]?(?:消費)?税(?:込み?|抜き?|別)?[)）]?"
_PRICE = (
    rf"(?:(?:通常|販売|本体|参考|特別)?(?:価格|定価|特価|料金|値段)|各|\d+[個本枚袋箱杯皿人名泊点]前?)?"
    rf"[ :：]*(?:{_TAX})? ?"
    rf"(?:[¥￥$] ?{_AMOUNT}[円-]?|{_AMOUNT} ?(?:円(?![玉札硬紙切盤形])|yen\b))(?:[~〜～]|から|より)? ?(?:{_TAX})?"
    rf"|{_AMOUNT}[%％] ?(?:off|オフ|引き?)"
)
_CODE = (
    r"(?:(?:商品|製品|管理|注文|カタログ)(?:番号|コード|no\.?|id)|品番|型番|jan(?:コード)?|isbn|sku)"
    r"[ :：]*[\dａ-ｚa-z][\dａ-ｚa-z－-]*"
    # A model's name, such as D51 or RX-78, has few digits, and may be all that the text says.
    r"|(?<![\da-z-])(?:[\da-z-]*[a-z](?!(?:19|20)\d\d(?!\d))\d{4}|[\da-z-]*[a-z][_-]\d{3}|\d{6})"
    r"[\da-z.∼～-]*+(?![年系形型号])"
)
_GOODS = re.compile(f"{_PRICE}|{_CODE}", re.IGNORECASE)
_BRACKETED = re.compile(r"[(（【\[〔][^()（）【】\[\]〔〕]*[)）】\]〕]")
_SENTENCE = re.compile("[※＊]?[^。※＊]+。?")
_GOES_ON = re.compile("[ぁ-ゖ一-鿿」』]")
_GAP = " 　:：/／・,、-–—"


def description_in(text: str, is_alt: bool = False) -> str | None:
    """
    >>> [description_in(text) for text in ("朝の港", "画像1", "メインの写真", "港.jpg", "Harbour", "詳しくはこちら")]
    ['朝の港', None, None, None, None, None]
    >>> [description_in(text) for text in ("海鮮丼 1,200円（税込） ※写真は盛付例です。", "この丼が500円で食べられる")]
    ['海鮮丼', None]
    """
    text = " ".join(text.split())
    if len(text) > LONGEST:
        return None
    text = _without_trade(text)
    plain = folded(text)
    if _ADDRESS.search(plain) or _NOT_A_DESCRIPTION.search(plain) or (is_alt and _LETTERING.search(plain)):
        return None
    return text if len(_JAPANESE.findall(_FILLER.sub("", plain))) >= 2 else None


def _without_trade(text: str) -> str:
    kept = _BRACKETED.sub(lambda aside: "" if _is_trade(aside[0]) else aside[0], text)
    kept = "".join(map(_sentence_without_trade, _SENTENCE.findall(kept)))
    return text if kept == text else " ".join(kept.split()).strip(_GAP)


def _is_trade(text: str) -> bool:
    return bool(_NOTICE.search(folded(text)) or _GOODS.search(text))


def _sentence_without_trade(sentence: str) -> str:
    """A price or a code is cut out where it stands apart. If it is part of the sentence, all of that goes."""
    if sentence[0] in "※＊" or _NOTICE.search(folded(sentence)):
        return ""
    if any(_GOES_ON.match(sentence, found.end()) for found in _GOODS.finditer(sentence)):
        return ""
    rest = _GOODS.sub(" ", sentence)
    return "" if rest != sentence and re.search("[はがでも、] +(。|$)", rest) else rest
