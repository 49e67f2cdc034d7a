"""Pages with their own pictures on disk, and the examples of docs/images.md."""

import random
import re

from tests.archives import article, prose, response, write_warc
from tests.images.pictures import encode
from tests.workflow.running import PROJECT

SITE = "https://diary.example/"


def figure(name, caption=None, alt=""):
    described = f"<figcaption>{caption}</figcaption>" if caption else ""
    return f'<figure><img src="/{name}.png" alt="{alt}">{described}</figure>'


def illustrated(seed, *steps):
    rng = random.Random(seed)
    return [*prose(rng, 4), *(part for step in steps for part in (step, *prose(rng, 2)))]


def site_config(folder, pages, pictures):
    """`pages` are lists of paragraphs and `pictures` are Pillow's, each by name."""
    write_warc(folder / "site.warc.gz", [response(SITE + name, article(body)) for name, body in pages.items()])
    for name, picture in pictures.items():
        (folder / f"{name}.png").write_bytes(encode(picture))
    (folder / "images.csv").write_text("url,path\n" + "".join(f"{SITE}{name}.png,{name}.png\n" for name in pictures))
    return {"input": {"warcs": ["site.warc.gz"]}, "images": {"source": "manifest", "path": "images.csv"}}


def name_of(url):
    return url.removeprefix(SITE).removesuffix(".png")


def documented(heading, language):
    section = (PROJECT / "docs/images.md").read_text(encoding="utf-8").partition(f"## {heading}\n")[2]
    return re.search(rf"```{language}\n(.*?)```", section, re.DOTALL)[1]
