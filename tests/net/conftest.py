import os
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack

import pytest

from tests.servers import Server
from tsuzuri.net import addresses


@pytest.fixture(autouse=True)
def run_folder(tmp_path, monkeypatch):
    """An empty working directory and cache, and no proxy but those that a test sets."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def serve():
    """Starts a server on the next free loopback address, and stops it after the test."""
    hosts = (f"127.0.0.{number}" for number in range(1, 255))
    with ExitStack() as servers:
        yield lambda routes=None, **options: servers.enter_context(Server(routes, next(hosts), **options))


@pytest.fixture
def refusing_url():
    """Gives URLs of ports that are held but not listened on, each on another host."""
    hosts = (f"127.0.1.{number}" for number in range(1, 255))
    with ExitStack() as sockets:

        def reserve(path="/a.jpg"):
            held = sockets.enter_context(socket.socket())
            held.bind((next(hosts), 0))
            return "http://{}:{}{}".format(*held.getsockname(), path)

        yield reserve


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed certificate's file, and a server context for 127.0.0.1 that presents it."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    folder = tmp_path_factory.mktemp("tls")
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
    command = f"openssl req -x509 {key} -out cert.pem -subj /CN=test -addext"
    subprocess.run([*command.split(), "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return folder / "cert.pem", context


@pytest.fixture
def trusted_tls(certificate, monkeypatch):
    """A server context that the client trusts. aiohttp reads SSL_CERT_FILE once, when it is imported."""
    monkeypatch.setattr("aiohttp.connector._SSL_CONTEXT_VERIFIED", ssl.create_default_context(cafile=certificate[0]))
    return certificate[1]


@pytest.fixture
def pretend_public(monkeypatch):
    """Makes the given servers' addresses, and no other, count as public."""
    public = set()
    monkeypatch.setattr(addresses, "is_public", public.__contains__)
    return lambda *servers: public.update(server.server_address[0] for server in servers)
