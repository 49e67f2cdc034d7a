"""Text that a site has to have, or forgot to replace: legal terms, error messages and dummy text."""

import re

from tsuzuri.signals.family import Family, Reading
from tsuzuri.signals.prose import read_prose, share_matching

_TITLE_PARTS = re.compile(r"\s[-–—:/]\s|[|｜│«»：【】]")
# A part of the title has to end in these words, as an article about them goes on.
_LEGAL_TITLE = re.compile(
    r"(?:(?:プライバシー|サイト|クッキー|cookie|セキュリティー?)・?\s?ポリシー|規[約程則]|約款|定款|会則|免責事項|利用条件"
    r"|個人情報の?(?:保護|お?取り?扱い?)(?:方針|規[程定])?|特定商取引法?に(?:基づく|関する)\w{0,3}表[記示]|特定商取引法"
    r"|サイトの?ご利用|privacy policy|terms of (?:use|service))(?:について|に関して|にあたって|等)?$",
    re.IGNORECASE,
)
# Each alternative here and in `_DUMMY` opens with a plain character, to which the search then skips.
_LEGAL_WORDING = re.compile(
    r"第(?<=^第)\w{1,3}条|本(?:規[約程]|ポリシー|約款|方針|契約)|ものと(?:します|する|みなし)|責任を?[もは]?負(?:いません|いかね|わない)"
    r"|遵守(?:し|いたし)ます|保証(?:するものでは|いたしません|しません)|禁じます|同意(?:なく|した|を得)"
    r"|個人(?:情報|データ)[^。]{0,60}(?:いたします|致します|します|しません|ありません|おります)|第三者(?:に|への|配信)"
    # A shop's terms, in the voice that it has for customers.
    r"|(?:送料|手数料|返品|発送|お支払|キャンセル|領収書|お届け|ご注文)[^。]{0,40}"
    r"(?:いたします|致します|いただ(?:きます|けます)|ございます|おりま|ご負担|ご連絡|ご了承|お受けでき)"
    r"|予告(?:なく|なしに)|ご了承(?:ください|下さい)"
)
_ENOUGH_LEGAL_WORDING = 0.5
_WORTH_OF_LEGAL_TITLE = 0.9
_ERROR_TITLE = re.compile(
    r"\b40[34]\b|not found|forbidden|見つかりません|みつかりません|存在しません|メンテナンス中|工事中|準備中"
    r"|^(?:エラー|ログイン|(?:新規)?会員登録|パスワード再?設定|(?:ショッピング)?カート|error|log ?in)$|^保護中",
    re.IGNORECASE,
)
_LONGEST_ERROR_MESSAGE = 300
_NOT_FOUND = re.compile(
    r"(?:ページ|ファイル|記事)[はが][見み]つかりません(?:でした)?。?$|^(?:404 )?(?:Page )?Not Found$"
)
_ERROR_MESSAGE = re.compile(
    r"(?:お探し|ご?指定)の(?:ページ|記事|商品|ファイル|URL)[^。]{0,30}(?:[見み]つかりません|存在しません|削除され)"
    r"|このドメイン[はの][^。]{0,20}(?:取得され|販売中|期限)|(?:現在|ただいま|只今)[^。]{0,12}メンテナンス(?:中|を行)"
    r"|アクセス(?:が集中して(?:おり|いるため)|(?:する)?権限がありません)|パスワードで保護され"
)
_FILLERS = ("テキスト", "ダミー", "サンプル", "テスト")
_DUMMY = re.compile(
    "|".join(
        [
            r"ここ[にへ]\w{1,12}(?:が入ります|を入力|を入れ)|ダミー(?:テキスト|コピー|文章?)?です",
            *(f"{part}が入ります" for part in ("テキスト", "文章", "説明文?", "本文", "タイトル", "見出し")),
            *(f"{filler}(?:{'|'.join(_FILLERS)}){{2}}" for filler in _FILLERS),
            "こ(?:れ|の文章)は(?:サンプル|テスト)(?:ページ|テキスト|投稿)?です|最初の投稿です。編集",
            "Lorem ipsum dolor|lorem ipsum dolor|イーハトーヴォのすきとおった風|文字の大きさ、量、字間、行間",
            "○[○〇]{7}|〇[○〇]{7}",
        ]
    )
)


def _measure(reading: Reading) -> dict[str, float]:
    prose = reading.shared(read_prose)
    headlines = [block["text"][:200] for block in prose.blocks[:2] if block["role"] == "heading"]
    names = [part.strip() for name in (reading.document["title"], *headlines) for part in _TITLE_PARTS.split(name)]
    is_error = prose.size < _LONGEST_ERROR_MESSAGE and (
        any(map(_ERROR_TITLE.search, names)) or any(map(_ERROR_MESSAGE.search, prose.sentences[:2]))
    )
    is_titled_legal = any(len(name) <= 30 and _LEGAL_TITLE.search(name) for name in names)
    legal_share = share_matching(_LEGAL_WORDING, prose.sentences)
    return {
        "legal_score": legal_share / _ENOUGH_LEGAL_WORDING + _WORTH_OF_LEGAL_TITLE * is_titled_legal,
        "error_page": is_error or any(map(_NOT_FOUND.search, names)) or bool(reading.signals["declares_stub"]),
        "dummy_share": share_matching(_DUMMY, prose.lines),
    }


FAMILY = Family(
    on="document",
    signals={
        "legal_score": "Legal wording and a title such as 利用規約; 1 or more marks terms or a privacy policy",
        "error_page": "1 for an error, a login, an attachment page or an empty search, else 0",
        "dummy_share": "Share of the text in lines that hold a template's dummy text",
    },
    prepare=lambda _: _measure,
    revision=2,
    needs=("declares_stub",),
)
