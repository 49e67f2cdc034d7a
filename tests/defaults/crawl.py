"""Small crawls whose pages `default` keeps, and what a run says of them."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path
from random import Random

from PIL import Image

from tests.archives import article, prose, response, write_warc
from tests.workflow.running import run_workflow

LATER = "2024-09-01T00:00:00Z"


def text(seed):
    return prose(Random(seed), 24)


def page(url, paragraphs, images=(), header=None, **fields):
    body = [paragraphs[0], *(f'<img src="{image}" alt="写真">' for image in images), *paragraphs[1:]]
    return response(url, article(body), ["Content-Type: text/html", *([header] if header else [])], **fields)


def jpeg(seed):
    rng, stream = Random(seed), io.BytesIO()
    colours = bytes(rng.randint(*limits) for _ in range(36) for limits in ((0, 90), (60, 255), (60, 255)))
    Image.frombytes("RGB", (6, 6), colours).resize((300, 300), Image.Resampling.NEAREST).save(stream, "JPEG")
    return stream.getvalue()


def crawl(folder, pages, pictures=(), **settings):
    """A config for these pages. Of their images, only those in `pictures` exist."""
    write_warc(folder / "a.warc.gz", pages)
    images = {"source": "manifest", "path": "images.csv"} if pictures else {"source": "none"}
    for number, url in enumerate(pictures):
        (folder / f"{number}.jpg").write_bytes(jpeg(url))
    (folder / "images.csv").write_text("url,path\n" + "".join(f"{url},{n}.jpg\n" for n, url in enumerate(pictures)))
    return {"input": {"warcs": ["a.warc.gz"]}, "images": images, "exports": ["momiji"]} | settings


def run_crawl(folder, pages, pictures=(), **settings):
    run_workflow(folder, crawl(folder, pages, pictures, **settings))
    return folder


def report_table(folder, name):
    with (folder / f"results/default/tables/{name}.csv").open(encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def tsuzuri(folder, *arguments):
    command = [Path(sys.executable).with_name("tsuzuri"), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def explained(folder, html):
    (folder / "page.html").write_text(html, encoding="utf-8")
    return json.loads(tsuzuri(folder, "explain", "--json", "--url", "http://a.example/", "page.html").stdout)
