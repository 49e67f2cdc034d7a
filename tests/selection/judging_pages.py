"""Small model-written pages, judged as `tsuzuri explain` judges them."""

from functools import cache

from tsuzuri import Pipeline

SENTENCES = [
    "先月の終わりに、祖父の使っていた古い自転車を物置から引っぱり出しました。",
    "車輪はすっかりさびていて、押して歩くだけでも大きな音がします。",
    "近所の店に相談すると、骨組みは丈夫なので直せば十分に乗れるそうです。",
    "そこで週末ごとに少しずつ、自分の手で分解してみることにしました。",
    "外した部品は順番に紙の上へ並べ、向きが分かるように写真を撮っておきます。",
    "固まった油は灯油に一晩つけておくと、歯ブラシで簡単に落とせました。",
    "いちばん苦労したのは、ゆがんだ後ろの車輪をまっすぐに戻す作業です。",
    "針金を少し締めては回して確かめるので、気づけば日が暮れていました。",
    "革の座面には専用の油を塗りこみ、ひび割れが広がらないようにしています。",
    "組み上がった日の夕方、川沿いの道をとなりの町まで走ってみました。",
    "重たい車体は一度動きだすと驚くほどなめらかで、坂道も苦になりません。",
    "祖父がこの道を毎朝通っていたのかと思うと、見慣れた景色が違って見えました。",
]
PHOTO = '<img src="/photos/bicycle.jpg" width="800" height="600" alt="">'


def paragraphs(sentences=SENTENCES, size=3):
    return "".join(f"<p>{''.join(sentences[at : at + size])}</p>" for at in range(0, len(sentences), size))


def links(count):
    return "".join(
        f'<li><a href="/{n}">{2005 + n // 12}年{n % 12 + 1}月の日記（{n % 9 + 1}）</a></li>' for n in range(count)
    )


def page(body, title="祖父の自転車を直す", head="", body_class="", sidebar=5):
    return (
        f'<html><head><meta charset="utf-8"><title>{title} | 見本の手帖</title>{head}</head><body class="{body_class}">'
        f"<main><article><h1>{title}</h1>{body}</article></main>"
        f'<aside class="sidebar"><ul>{links(sidebar)}</ul></aside>'
    )


_pipeline = cache(Pipeline)


def explained(html, url="https://example.jp/a/b.html", recipe="default"):
    return _pipeline(recipe).page(html.encode(), url).as_dict()


def rejected_by(html, **options):
    """The toy model knows only the sample's text, so its verdict is left out."""
    return [step for step in explained(html, **options)["rejected_by"] if step != "perplexity"]
