"""Model-written threads in the markup of several kinds of board. Each function takes the posts and gives the body."""

TITLE = "土鍋のひびは直せますか"
POSTS = [
    "十年使った土鍋の底に細いひびが入りました。水は漏れませんが、このまま火にかけても大丈夫でしょうか。",
    "お粥を弱火で炊いて一晩置くと、でんぷんが隙間をふさいでくれます。わが家はそれで三年もっています。",
    "それな",
    "外側が濡れたまま火にかけると割れやすいので、底をよく拭いてから使うようにしてください。",
    "買い替えたほうが早いと思う",
    "縁まで届いているひびは危険です。片栗粉を溶いた水を煮ても止まらないなら、あきらめましょう。",
    "教わったとおりにお粥を炊いたら、ひびが目立たなくなりました。皆さんありがとうございました。",
]
NAMES = ["なべ子", "通りすがりのねこ", "kenta", "山田", "ふゆ", "陶器屋", "なべ子"]


def _each(template, posts, first=0):
    return "".join(
        template.format(n=n + 1, text=text, name=NAMES[n % len(NAMES)], odd=n % 2 + 1)
        for n, text in enumerate(posts, first)
    )


def _repeated(template, around="{}"):
    return lambda posts: f"<h1>{TITLE}</h1>" + around.format(_each(template, posts))


def _answered(question, answer, around="{}"):
    return lambda posts: _each(question.replace("TITLE", TITLE), posts[:1]) + around.format(_each(answer, posts[1:], 1))


HEAD = "{n} ：<font color=green><b>名無しさん＠お腹いっぱい。</b></font>：2024/02/0{n}(木) 12:1{n}:00.12 ID:aB3x{n}Yz0"
OTHER_DIGESTS = "".join(f'<li><a href="/{n}">{n}月の山を歩いてきた結果をご覧ください</a>' for n in range(1, 9))
READERS_COMMENTS = '<div id="comments"><h3>コメント一覧</h3><ol>{}</ol></div>'.format(
    _each(
        '<li class="comment-set"><ul class="comment-info"><li class="comment-author">{n}. 名無しの読者</li>'
        '<li class="comment-date">2024年02月09日 10:0{n}</li></ul><div class="comment-body">{text}</div></li>',
        [f"読者の感想です。{word}の話はいつ読んでもためになりますね。" for word in ("料理", "道具", "台所", "昔")],
    )
)

BOARDS = {
    "numbered answers": _answered(
        '<article><h1>TITLE</h1><div class="post-body"><p>{text}</p></div></article>',
        '<div class="comment"><div class="head">回答{n} {name}さん 2024/02/01</div><p>{text}</p></div>',
        '<div class="comments">{}</div>',
    ),
    "answers in an aside": _answered(
        "<main><article><h1>TITLE</h1><p>{text}</p></article>",
        '<div class="answer"><p>{text}</p><span>{name}さん</span> <a href="/r">違反報告</a></div>',
        '<aside class="answers">{}</aside></main>',
    ),
    "names as headings": _repeated(
        '<article class="message"><div><h4 class="message-name">{name}</h4><h5>メンバー</h5></div><div>'
        '<header><a href="/p">2024/02/0{n}</a></header><div class="bbWrapper">{text}</div>'
        '<footer><a href="/r">返信</a></footer></div></article>'
    ),
    "profiles in cells": _repeated(
        '<tr><td class="row"><b>{name}</b><br>常連<br>投稿数: 1{n}<td class="row"><div class="small">投稿日時: '
        '2024/02/0{n} 12:10</div>{text}<tr><td><a href="#top">トップに戻る</a><td><a href="/u">プロフィール</a>',
        "<table>{}</table>",
    ),
    "titles of replies": _repeated(
        '<div class="post"><dl class="postprofile"><dt><a href="/m">{name}</a><dd>記事: 1{n}</dl><div class="postbody">'
        f'<h3><a href="#p{{n}}">Re: {TITLE}</a></h3>'
        '<p class="author">2024年2月0{n}日(木) 12:10</p><div class="content">{text}</div></div></div>'
    ),
    "handles": _repeated(
        '<div class="list_box"><a href="/u/{n}"><b>{name}</b><span>@user_{n}</span></a><div class="wrap">'
        '<p class="tweet">{text}</p><div class="status"><a href="/s">2024-02-0{n} 10:11:12</a></div></div></div>'
    ),
    "a name and a day": _repeated(
        '<div class="c"><div class="u">{name}さん 2024/02/0{n}</div><div class="t">{text}</div></div>'
    ),
    "profiles in cells, without links": _repeated(
        '<tr><td><b>{name}</b><br>投稿数: 1{n}<br>居住地: 東京<td><div class="small">投稿日時: 2024-2-{n} 1:10</div>'
        "<hr><div>{text}</div>",
        "<table>{}</table>",
    ),
    "a question in its answers' form": _answered(
        '<h1>TITLE</h1><div class="ClapLv2Item"><p class="ClapLv1Info">2024/2/1 12:10</p><p class="ClapLv1Text">{text}'
        "</p></div><h2>ベストアンサー</h2>",
        '<div class="ClapLv2Item"><p class="ClapLv1Info">2024/2/{n} 12:10</p><p class="ClapLv1Text">{text}</p></div>',
    ),
    "signed on the same line": _repeated(
        '<li class="reply">{text} -- <a href="/u">{name}</a> <span>2024-2-{n} (木) 12:10:00</span></li>',
        "<ul>{}</ul>",
    ),
    "a name inside the post": _repeated(
        '<div class="res"><b>{name}</b>さん<br>{text}<br>(2024/2/{n} 12:10) <a href="/del">削除</a></div>'
    ),
    "known by its writers": _repeated(
        '<div class="wrap"><div><div class="author-name">{name}</div><div class="author-title">Member {n}</div></div>'
        '<div><div class="words"><p>{text}</p></div><div class="bottom">2024/02/0{n} 9:10 pm</div></div></div>'
    ),
    "known by its buttons": _repeated(
        '<div class="css-1x"><div class="css-a">{name}</div><div class="css-b"><p>{text}</p></div>'
        '<div class="css-c"><button>いいね {n}</button> <a href="/r">通報する</a></div></div>'
    ),
    "days without a year": _repeated(
        '<dl><dt>[{n}] {name} 02/1{n} 12:10</dt><dd>{text}</dd><dd><a href="#">返信</a></dd></dl>'
    ),
    "replies in an aside": _answered(
        "<main><article><h1>TITLE</h1><p>{text}</p></article>",
        '<div class="item"><p class="by">No.{n} {name} 2024.2.{n}</p><p class="words">{text}</p></div>',
        '<aside class="replies">{}</aside></main>',
    ),
    "a head in the post's line": _repeated(
        '<div class="c"><span class="h">{n}：{name}：2024/2/{n} 12:10</span><span class="t">{text}</span></div>'
    ),
    "a head at the end of the post's line": _repeated(
        '<div class="c">{text} <small>{name}さん 2024/2/{n} 12:10</small></div>'
    ),
    "a head that runs into the post": _repeated("<p>{n}：{name}：2024/2/{n}(木) 12:10 {text}</p>"),
    "an id that runs into the post": _repeated(
        "<li>{n} 名前：{name} 2024/02/0{n} 12:10:22 ID:aB3x{n} {text}", "<ul>{}</ul>"
    ),
    "a post that runs into its head": _repeated("<div>{text} 投稿者：{name} 2024/2/{n} 12:10</div>"),
    "2ch on one line": _repeated("<p>{n} ：名無しさん＠お腹いっぱい。：2024/2/{n}(木) 12:10:00 ID:aB3x{n} {text}</p>"),
    "a number, a name and a time": _repeated(
        '<div><div class="u">{n}. {name} 2024/2/{n} 12:10</div><p>{text}</p></div>'
    ),
    "signed with by": _repeated("<p>{text} by {name} 2024/2/{n} 12:10</p>"),
    "one line for each post": _repeated("<p>{name} &gt; {text} (2024/2/{n}(Thu) 12:10:05)</p>"),
    "2ch": _repeated(f"<dt>{HEAD}<dd> {{text}} <br><br>", '<dl class="thread">{}</dl>'),
    "2ch without names": _repeated(f"<dt>{HEAD}<dd> {{text}} <br><br>", "<dl>{}</dl>"),
    "5ch": _repeated(
        '<div class="post" id="{n}"><div class="meta"><span class="number">{n}</span><span class="name"><b>'
        '<a href="mailto:sage">名無しさん</a></b></span><span class="date">2024/02/0{n}(木) 12:10:00.12</span>'
        '<span class="uid">ID:aB3x{n}</span></div><div class="message"><span class="escaped">{text}</span></div></div>',
        '<div class="thread">{}</div>',
    ),
    "digest": _repeated(
        f'<div class="t_h">{HEAD}</div><div class="t_b" style="font-weight:bold">{{text}}</div><br>',
        '<div class="article-body"><div class="article-body-inner">{}</div></div>' + READERS_COMMENTS,
    ),
    "digest without dates": _repeated(
        '<div class="res"><p class="res-name">{n}: 風吹けば名無し</p><p class="res-body">{text}</p></div>',
        '<article><div class="entry-content">{}</div></article>' + READERS_COMMENTS,
    ),
    "digest named as comments": _repeated(
        f'<div class="comment"><div class="comment-head">{HEAD}</div><div class="comment-text">{{text}}</div></div>',
        '<article><div class="entry-content">{}</div></article>' + READERS_COMMENTS,
    ),
    "phpBB": _repeated(
        '<div id="p{n}" class="post has-profile bg{odd}"><div class="inner"><dl class="postprofile"><dt>'
        '<a href="/member?u={n}" class="username">{name}</a></dt><dd class="profile-rank">常連</dd>'
        '<dd class="profile-posts">記事: 1{n}</dd><dd class="profile-joined">登録日時: 2020年1月0{n}日(月) 10:00</dd>'
        f'</dl><div class="postbody"><h3><a href="#p{{n}}">Re: {TITLE}</a></h3><ul class="post-buttons"><li>'
        '<a href="/quote">引用</a></ul><p class="author">by <strong>{name}</strong> » 2024年2月0{n}日(木) 12:10</p>'
        '<div class="content">{text}</div><div class="signature">{name}の台所日記を毎日更新しています。</div></div>'
        '<div class="back2top"><a href="#top">ページトップ</a></div></div></div>',
        '<div id="page-body">{}</div>',
    ),
    "Discourse": _repeated(
        '<div class="topic-body crawler-post" itemprop="comment"><div class="crawler-post-meta"><span class="creator">'
        '<a href="/u/{n}">{name}</a></span><span class="crawler-post-infos"><time>2024 年 2 月 {n} 日午後 3:10</time>'
        '<span>{n}</span></span></div><div class="post" itemprop="text"><p>{text}</p></div>'
        '<div itemprop="interactionStatistic"><span class="post-likes">いいね！ {n}</span></div></div>',
        '<noscript><div itemscope itemtype="http://schema.org/DiscussionForumPosting">{}</div></noscript>',
    ),
    "bbPress": _repeated(
        '<div class="bbp-reply-header"><div class="bbp-meta"><span class="bbp-reply-post-date">2024年2月{n}日 12:10 PM'
        '</span><a href="/t#post-{n}">#10{n}</a></div></div><div class="loop-item-{n} reply type-reply hentry">'
        '<div class="bbp-reply-author"><a href="/u/{n}">{name}</a><div class="bbp-author-role">参加者</div></div>'
        '<div class="bbp-reply-content"><p>{text}</p></div></div>',
        '<article><div class="entry-content"><div id="bbpress-forums"><ul class="forums bbp-replies">'
        '<li class="bbp-body">{}</li></ul></div></div></article>',
    ),
    "XenForo": _repeated(
        '<article class="message message--post"><div class="message-cell--user"><h4 class="message-name">'
        '<a href="/members/{n}">{name}</a></h4><h5 class="userTitle">メンバー</h5></div><div class="message-main">'
        '<header class="message-attribution"><a href="/t/post-{n}"><time>{n}時間前</time></a></header>'
        '<article class="message-body"><div class="bbWrapper">{text}</div></article><footer class="message-footer">'
        '<a href="/reply">返信</a></footer></div></article>'
    ),
    "list of replies": _repeated(
        '<li class="reply"><span class="who">{name}さん</span> <span class="when">{n}日前</span><p>{text}</p>'
        "<button>いいね</button></li>",
        '<ol class="replies">{}</ol>',
    ),
    "comments without dates": _repeated(
        '<div class="comment"><div class="name">{name}</div><div class="text">{text}</div></div>',
        '<div class="comment-list">{}</div>',
    ),
    "bare names": _repeated(
        '<div class="comment"><p><b>{name}</b></p><p>{text}</p></div>', '<div class="thread">{}</div>'
    ),
    "bare names below": _repeated(
        '<div class="comment"><p>{text}</p><p>{name}</p></div>', '<div class="thread">{}</div>'
    ),
    "bare names over dates": _repeated(
        '<div class="comment"><div>{name}</div><div>2024/02/0{n} 12:10</div><div>{text}</div></div>'
    ),
    "table for each post": _repeated(
        '<table><tr><td>投稿者：<b>{name}</b> 投稿日：2004/02/0{n}(Sun) 12:10 No.{n} <a href="?res={n}">返信</a>'
        "<blockquote>{text}</blockquote></td></tr></table><br>",
        "<center>{}</center>",
    ),
    "row for each post": _repeated(
        "<tr><td>{name}<br>2004/02/0{n} 12:10</td><td>{text}</td><td><a href='?r={n}'>返信</a></td></tr>",
        "<table>{}</table>",
    ),
    "two rows for each post": _repeated(
        "<tr><th>No.{n} 名前：{name} 04/02/0{n} 12:10</th></tr><tr><td>{text}</td></tr>", "<table>{}</table>"
    ),
    "between rules": _repeated("<hr>[{n}] 名前：<b>{name}</b> 投稿日：04/02/0{n} 12:10<br><br>{text}<br>"),
    "preformatted": _repeated("<hr><p>投稿者：{name} 投稿日：2月{n}日(日)12時10分</p><pre>{text}</pre>"),
    "signed below": _repeated(
        '<div class="box"><p>{text}</p><p class="foot">{name}さん 2024/02/0{n} 12:10</p></div>', "<div>{}</div>"
    ),
    "topic and comments": _answered(
        '<div class="topic"><h1>TITLE</h1><p>{text}</p></div>',
        '<li class="comment-item"><p class="info">{n}. 匿名 2024/02/0{n}(木) 12:10 <a href="/r">[通報]</a></p>'
        '<div class="body">{text}</div><div class="res-rate"><p>+{n}2</p><p>-{n}</p></div></li>',
        '<div id="comments"><ul class="comment-list">{}</ul></div>',
    ),
    "responses": _answered(
        '<div class="main-text"><h1>TITLE</h1><p>{text}</p></div>',
        '<div class="comment"><p class="meta">{name} 2024年2月{n}日 12:10</p><p class="body">{text}</p></div>',
        '<h2>レス6件</h2><div class="comments">{}</div>',
    ),
    "best answer first": lambda posts: (
        f'<div class="Q_box"><h1>{TITLE}</h1><div class="Q_text"><p>{posts[0]}</p></div>'
        '<p class="Q_info">閲覧数 120</p>'
        f'</div><div class="Best_box"><h2>ベストアンサー</h2><div class="Best_user">{NAMES[1]}さん 2024/2/2 12:10</div>'
        f'<div class="Best_text">{posts[1]}</div><button>なるほど</button></div><h2>その他の回答（5件）</h2><ul>'
        + _each(
            '<li class="Item_box"><div class="Item_user"><a href="/u/{n}">{name}さん</a><p>2024/2/{n} 12:10</p></div>'
            '<div class="Item_text">{text}</div><p class="Item_ask">この回答はいかがでしたか？</p></li>',
            posts[2:],
            2,
        )
        + "</ul>"
    ),
    "answers": _answered(
        '<div class="q_area"><h1>TITLE</h1><div class="q_desc">{text}</div>'
        "<p>質問者：{name} 質問日時：2024/02/01</p></div>",
        '<div class="a_area reply"><ul class="a_info"><li>No.{n}<li>回答者：{name}<li>回答日時：2024/02/0{n} 12:10</ul>'
        '<div class="a_text">{text}</div><div class="good"><a href="#">good</a> {n}件</div></div>',
    ),
    "microdata": _answered(
        '<h1 itemprop="name">TITLE</h1><div itemprop="text">{text}</div>',
        '<div class="comment" itemprop="suggestedAnswer" itemscope itemtype="https://schema.org/Answer">'
        '<div itemprop="text">{text}</div><div class="by" itemprop="author">{name}</div></div>',
    ),
    "answers without dates": _answered(
        '<div class="question"><h1>TITLE</h1><p>{text}</p></div>',
        '<div class="answer comment"><span class="user">{name}</span><p>{text}</p></div>',
        '<div class="comments">{}</div>',
    ),
    "digest with links amid it": lambda posts: _repeated(
        f'<div class="t_h">{HEAD}</div><div class="t_b">{{text}}</div>', '<div class="entry-content">{}</div>'
    )(posts).replace(f"{posts[1]}</div>", f"{posts[1]}</div><ul>{OTHER_DIGESTS}</ul>"),
    "JSON-LD": _answered(
        '<script type="application/ld+json">{{"@type": "QAPage"}}</script><h1>TITLE</h1><div>{text}</div>',
        '<div class="comment"><p>{text}</p></div>',
        '<section id="comments">{}</section>',
    ),
}

COMMENTS = {
    "WordPress": '<div id="comments"><h2>「散歩」への7件の返信</h2><ol class="comment-list">{}</ol></div>'.format(
        _each(
            '<li class="comment even thread-even depth-1"><article class="comment-body"><footer class="comment-meta">'
            '<b>{name}</b> より: <a href="/p#c{n}">2024年2月{n}日 12:10 PM</a></footer><div class="comment-content">'
            '<p>{text}</p></div><div class="reply"><a href="#r">返信</a></div></article></li>',
            POSTS,
        )
    ),
    "Blogger": '<div class="comments"><h4>7 件のコメント:</h4><ol class="comment-thread">{}</ol></div>'.format(
        _each('<li class="comment"><cite>{name}</cite> 2024年2月{n}日 12:10<p>{text}</p></li>', POSTS)
    ),
    "anonymous": READERS_COMMENTS,
    "only headed": "<h3>この記事へのコメント</h3>"
    + _each('<div class="entry_body">{text}</div><div class="state">{name} | URL | 2024/02/0{n} 12:10</div>', POSTS),
    "only named": '<div id="comments">{}</div>'.format(_each(f"<dl><dt>{HEAD}<dd>{{text}}</dl>", POSTS)),
    "in a thread": '<div id="comments"><ul class="thread">{}</ul></div>'.format(
        _each("<li><p>{name} より: 2024/02/0{n} 12:10</p><p>{text}</p>", POSTS)
    ),
    "unsigned": '<div id="comments">{}</div>'.format(_each('<div class="comment"><p>{text}</p></div>', POSTS)),
}
