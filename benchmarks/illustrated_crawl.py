"""Real pages whose pictures lie on loopback, and the server that answers for them."""

import asyncio
import json
import re
import threading
import zlib
from contextlib import contextmanager

from aiohttp import web

PORT = 28417
"""Fixed, since it stands in the WARC file."""
COPIES = 6
HOSTS_OF_A_COPY = 40
_PICTURE_TAG = re.compile(rb"<(?:img|source|base)\b[^>]*>", re.IGNORECASE)
_SCHEME = re.compile(rb"(?:https?:)?//")


def _host(copy, number):
    return f"127.0.{copy + 1}.{number % HOSTS_OF_A_COPY + 1}"


def write_pages(labelled_pages, folder, copies, with_pictures=True):
    """A folder for make_crawl.py's `--japanese`. Each copy of a site has its own host, which holds all its pictures."""

    def moved(tag):
        return _SCHEME.sub(b"/", tag[0]) if with_pictures else b""

    (folder / "pages").mkdir(parents=True, exist_ok=True)
    labels = list(map(json.loads, (labelled_pages / "labels.jsonl").read_text(encoding="utf-8").splitlines()))
    with (folder / "labels.jsonl").open("w", encoding="utf-8") as written:
        for number, label in enumerate(labels):
            (folder / label["file"]).write_bytes(_PICTURE_TAG.sub(moved, (labelled_pages / label["file"]).read_bytes()))
            for copy in range(copies):
                url = f"http://{_host(copy, zlib.crc32(label['site'].encode()))}:{PORT}/{label['site']}/{number}.html"
                print(json.dumps({"file": label["file"], "encoding": label.get("encoding"), "url": url}), file=written)
    return folder


@contextmanager
def serving(folder, dead_share=0):
    """Each URL gets one of the pictures in `folder`, with the URL after its end so that no two have the same bytes.

    A share of the hosts has deleted its pictures.
    """
    pictures = [path.read_bytes() for path in sorted(folder.iterdir())]

    async def answer(request):
        is_dead = zlib.crc32(request.host.encode()) % 100 < 100 * dead_share
        if is_dead or request.path == "/robots.txt" or request.path.startswith("/.well-known/"):
            return web.Response(status=404)
        url = str(request.url).encode()
        return web.Response(body=pictures[zlib.crc32(url) % len(pictures)] + url, content_type="image/jpeg")

    async def listen():
        hosts = [_host(copy, number) for copy in range(COPIES) for number in range(HOSTS_OF_A_COPY)]
        return await loop.create_server(web.Server(answer), hosts, PORT, backlog=1024)

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(listen())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
