"""Small model-written pages."""

from tsuzuri.extraction.page import parse_page

OPENING = "朝早くに家を出て、川沿いの道をゆっくりと歩きました。" * 6
CLOSING = "帰りには駅前の古い喫茶店に寄って、温かい珈琲を飲みました。" * 6
MENU = '<nav><a href="/"><img src="/logo.png"></a><a href="/a">ホーム</a> <a href="/b">お問い合わせ</a></nav>'
FOOTER = '<footer><img src="/seal.png"><p>無断転載を禁じます。</p></footer>'


def article(middle="", head=""):
    return (
        f"<!doctype html><html><head><title>散歩</title>{head}</head><body>{MENU}"
        f"<article><p>{OPENING}</p>{middle}<p>{CLOSING}</p></article>{FOOTER}</body></html>"
    )


def urls(segments):
    return [segment["url"] for segment in segments if segment["kind"] == "image"]


def fast(html, url="http://a.example/blog/post.html", **options):
    return parse_page(html, url, engine="fast", tables=True, **options).segments()
