"""Which of a picture's texts says what it shows."""

import hashlib
import re
import unicodedata
from typing import Literal, NamedTuple

from tsuzuri.core.final_documents import PictureUse

TextSource = Literal["caption", "alt"]

LONGEST = 300
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー々一-鿿]")
_ADDRESS = re.compile(r"\.(jpe?g|png|gif|webp|avif|heic|bmp)\b|https?://|f:id:|\[(email|phone)\]")
# Words that only say that there is a picture, or where on the page it stands.
_FILLER = re.compile(
    "画像|写真|イメージ|イラスト|フォト|図|サムネイル|サムネ|アイキャッチ|スクリーンショット|スクショ|キャプチャ|"
    "スライダー|スライド|メイン|トップ|ヘッダー|ビジュアル|背景|ギャラリー|サンプル|ダミー|無題|名称未設定|"
    "ダウンロード|参考|説明|記事|商品|紹介|プロフィール|ピックアップ|おすすめ|お知らせ|ご?あいさつ|ご?挨拶|ご?案内|"
    "アクセス|コンセプト|ポイント|ステップ|拡大|クリック|タップ|できます|します|すると|その|枚目|準備中|なし|の|で"
)
# A link's label, an advertisement or a credit.
_NOT_A_DESCRIPTION = re.compile(
    "こちら|コチラ|問い?合わ?せ|ご予約|詳しくは|ブックマーク|ランキング参加|ブログ村|バナー|ロゴ|ボタン|アイコン|"
    "自動的に生成|画像のようです|alt ?属性|[|]|^[(※]?(写真|画像)?(出典|引用元?|提供|撮影|参照)[ :]|^©"
)
# An alt text that addresses the reader is the lettering of a banner.
_SLOGAN = re.compile("[!?]|ください|ましょう|ませんか|(します|ります|、|[をにへ]。)$")


class Pair(NamedTuple):
    use: PictureUse
    text: str
    source: TextSource


def texts_of(use: PictureUse) -> dict[TextSource, str]:
    """Those that could describe the picture, the better first."""
    caption, alt = (" ".join((text or "").split()) for text in (use["caption"], use["alt"]))
    found: dict[TextSource, str] = {"caption": caption} if is_meaningful(caption) else {}
    # A blog gives its lead picture the post's title, whatever the picture shows.
    is_title = len(alt) > 10 and _folded(alt) in _folded(use["title"])
    if is_meaningful(alt) and not is_title and not _SLOGAN.search(_folded(alt)):
        found["alt"] = alt
    return found


def is_meaningful(text: str) -> bool:
    """
    >>> [is_meaningful(text) for text in ("朝の港", "画像1", "メインの写真", "港.jpg", "Harbour", "詳しくはこちら")]
    [True, False, False, False, False, False]
    """
    text = _folded(text)
    if len(text) > LONGEST or _ADDRESS.search(text) or _NOT_A_DESCRIPTION.search(text):
        return False
    return len(_JAPANESE.findall(_FILLER.sub("", text))) >= 2


def pattern_of(text: str) -> str:
    """Equal for the texts that a site numbers through.

    >>> pattern_of("港 イメージ１") == pattern_of("港イメージ02")
    True
    """
    return re.sub(r"[\W\d_]+", "", _folded(text))


def key_of(sha256: str, text: str) -> str:
    """Equal for equal pairs."""
    return hashlib.sha256(f"{sha256} {''.join(_folded(text).split())}".encode()).hexdigest()[:32]


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
