"""The sample's pages. Their prose, in pages/*.toml, is model-written, and their sites do not exist.

In a page's `body`, a line that starts with a tag stands as it is and any other line is a paragraph.
A file's `opening` and `ending` surround the body of each of its pages.
"""

import re
import tomllib
from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import urljoin, urlsplit

TOPICS = ("magazine", "encodings", "duplicates", "foreign", "rejected", "kinds")
XHTML = "application/xhtml+xml"

_LAYOUT = """\
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" lang="{language}">
<head>
<meta http-equiv="Content-Type" content="{media_type}; charset={encoding}" />
<meta name="robots" content="{robots}" />
<title>{title}</title>
<link rel="stylesheet" href="/style.css" />
</head>
<body>
<header><a href="/"><img src="/parts/site-logo.png" alt="{host}" /></a>
<nav><ul>{menu}</ul></nav></header>
<main><article>
{article}
</article></main>
<footer><p>Copyright 2024 {host}</p><ul>{menu}</ul></footer>
</body>
</html>
"""
_MENUS = {
    "ja": ("ホーム", "新着記事", "このサイトについて", "お問い合わせ"),
    "en": ("Home", "News", "About", "Contact"),
    "zh": ("首页", "新闻", "关于我们", "联系方式"),
}


@dataclass(frozen=True)
class SamplePage:
    url: str
    title: str
    body: str
    language: str = "ja"
    encoding: str = "UTF-8"
    media_type: str = "text/html"
    status: str = "200 OK"
    robots: str = "index, follow"

    def image_urls(self) -> list[str]:
        return [urljoin(self.url, source) for source in re.findall(r'src="(?!data:)([^"]+)"', self.body)]

    def html(self) -> str:
        article = "\n".join(
            line if line.startswith("<") else f"<p>{line}</p>" for line in self.body.split("\n") if line
        )
        menu = "".join(f'<li><a href="/menu/{n}">{label}</a></li>' for n, label in enumerate(_MENUS[self.language]))
        parts = {"title": escape(self.title), "host": urlsplit(self.url).hostname, "article": article, "menu": menu}
        declaration = f'<?xml version="1.0" encoding="{self.encoding}"?>\n' if self.media_type == XHTML else ""
        return declaration + _LAYOUT.format_map(vars(self) | parts)

    def payload(self) -> bytes:
        """The response's body. What the encoding lacks is written as numeric entities."""
        text = self.html() if self.media_type in ("text/html", XHTML) else self.body
        # What the web calls Shift_JIS is Microsoft's superset, which has ① and 髙.
        return text.encode("cp932" if self.encoding == "Shift_JIS" else self.encoding, "xmlcharrefreplace")


def read_pages(topic: str) -> list[SamplePage]:
    stored = tomllib.loads((Path(__file__).parent / "pages" / f"{topic}.toml").read_text(encoding="utf-8"))
    pages = []
    for page in stored["pages"]:
        body = "\n".join([stored.get("opening", ""), page["body"], stored.get("ending", "")]).strip()
        pages.append(SamplePage(**page | {"body": body.format_map(stored.get("fillers", {}))}))
    return pages


def all_pages() -> list[SamplePage]:
    return [page for topic in TOPICS for page in read_pages(topic)]
