"""Real HTTP servers on loopback. Each address 127.0.0.x counts as a host of its own.

with Server({"/a.jpg": data, "/busy.jpg": in_turn(reply(503), data)}, host="127.0.0.2") as server:
    fetch(server.url("/a.jpg"))
    assert server.paths() == ["/robots.txt", "/a.jpg"]
"""

import gzip
import itertools
import re
import socket
import threading
import time
import zlib
from collections import namedtuple
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = namedtuple("Request", "path headers time")


class Server(ThreadingHTTPServer):
    """`routes` maps a path to bytes, served with Range support, or to a function that answers through a Handler."""

    request_queue_size = 512

    def __init__(self, routes=None, host="127.0.0.1", port=0, default=None, tls=None):
        super().__init__((host, port), Handler)
        self.routes = dict(routes or {})
        self.default = default or reply(404)
        self.log = []
        self.stopped = threading.Event()
        self.scheme = "https" if tls else "http"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def server_bind(self):
        # HTTPServer's own would look the address up in the DNS.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def url(self, path=""):
        return "{}://{}:{}{}".format(self.scheme, *self.server_address, path)

    def paths(self):
        return [request.path for request in self.log]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Clients hang up on purpose.
        with suppress(OSError):
            super().handle()

    def do_GET(self):
        self.server.log.append(Request(self.path, self.headers, time.monotonic()))
        self.answer(self.server.routes.get(self.path, self.server.default))

    do_CONNECT = do_GET

    def answer(self, route):
        (static(route) if isinstance(route, bytes) else route)(self)

    def start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *arguments):
        pass


def reply(status=200, body=b"", headers=None):
    def route(handler):
        handler.start(status, {"Content-Length": len(body)} | (headers or {}))
        handler.wfile.write(body)

    return route


def redirect(location):
    return reply(302, headers={"Location": location})


def static(data, drop_after=None, ranges=True, length=True):
    """A file. `drop_after` breaks each connection after that many bytes of the body."""
    tag = f'"{zlib.crc32(data):x}"'

    def route(handler):
        status, body, headers = 200, data, {"ETag": tag}
        asked = re.fullmatch(r"bytes=(\d+)-(\d*)", handler.headers.get("Range", ""))
        if ranges and asked and handler.headers.get("If-Range", tag) == tag:
            first = int(asked[1])
            if first >= len(data):
                reply(416, headers={"Content-Range": f"bytes */{len(data)}"})(handler)
                return
            status, body = 206, data[first : int(asked[2] or len(data)) + 1]
            headers["Content-Range"] = f"bytes {first}-{first + len(body) - 1}/{len(data)}"
        handler.start(status, headers | ({"Content-Length": len(body)} if length else {}))
        handler.wfile.write(body[:drop_after])
        handler.close_connection |= drop_after is not None or not length

    return route


def in_turn(*routes):
    """Each request gets the next route, and the last one from then on."""
    turns = itertools.chain(routes, itertools.repeat(routes[-1]))
    return lambda handler: handler.answer(next(turns))


def endless(chunk, pause=0.0):
    """A body without a length or an end."""

    def route(handler):
        handler.start(200, {"Connection": "close"})
        while not handler.server.stopped.wait(pause):
            handler.wfile.write(chunk)

    return route


def silent(handler):
    """Takes the request and never answers."""
    handler.server.stopped.wait()
    handler.close_connection = True


def for_a_spell(seconds, during, after):
    """The spell begins with the first request."""
    ends = []

    def route(handler):
        ends.append(ends[0] if ends else time.monotonic() + seconds)
        handler.answer(during if time.monotonic() < ends[0] else after)

    return route


def hang_up(handler):
    handler.close_connection = True


def common_crawl_mirror(crawl, warcs, **options):
    """A Server laid out like Common Crawl's. `warcs` maps file names to bytes or routes."""
    paths = {f"crawl-data/{crawl}/segments/1700000000000.0/warc/{name}": warc for name, warc in warcs.items()}
    listing = gzip.compress("".join(f"{path}\n" for path in paths).encode(), mtime=0)
    routes = {f"/{path}": warc for path, warc in paths.items()}
    return Server(routes | {f"/crawl-data/{crawl}/warc.paths.gz": listing}, **options)
