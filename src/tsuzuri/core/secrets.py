"""Passwords and signatures in the config's URLs. Plans, commands and logs hold a URL's public form alone."""

import atexit
import hashlib
import json
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tsuzuri.core.urls import normalise, without_secrets

VARIABLE = "TSUZURI_SECRETS"
_CREDENTIAL = re.compile(
    r"x-(amz|goog)-.*|.*(signature|token|secret|password|accessid|accesskeyid)|expires|policy|key-pair-id|api_?key"
    r"|auth|sig|s[etpvr]|spr|sk\w+",
    re.IGNORECASE,
)
_IN_TEXT = re.compile(r"(?P<scheme>\b[a-z][a-z0-9+.-]{0,20}://)(?:[^\s/]*@)?(?P<rest>[^\s?'\"]*)(?:\?[^\s'\"]*)?", re.I)


def public_location(url: str) -> str:
    """Names a file whatever signs the request. A query that may choose the file counts by its hash.

    >>> public_location("https://me:pw@a.example/1.warc.gz?X-Amz-Signature=abc&Expires=9")
    'https://a.example/1.warc.gz'
    >>> public_location("https://a.example/get?id=1") == public_location("https://a.example/get?id=2")
    False
    """
    pairs = (normalise(url) or "").partition("?")[2].split("&")
    chosen = "&".join(pair for pair in pairs if not _CREDENTIAL.fullmatch(pair.partition("=")[0]))
    return without_secrets(url) + (f"#{hashlib.sha256(chosen.encode()).hexdigest()[:12]}" if chosen else "")


def lend_secrets(urls: Iterable[str]) -> None:
    """To the processes that this one starts, through a private file outside the run folder that ends with it."""
    os.environ.pop(VARIABLE, None)
    if secrets := {public_location(url): url for url in urls if "@" in url or "?" in url}:
        descriptor, name = tempfile.mkstemp(prefix="tsuzuri-")
        atexit.register(Path(name).unlink, missing_ok=True)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            json.dump(secrets, file)
        os.environ[VARIABLE] = name


def with_secrets(location: str) -> str:
    """The URL as the config gave it. It is for a request, and for nothing else."""
    lent = json.loads(Path(os.environ[VARIABLE]).read_bytes()) if VARIABLE in os.environ else {}
    return lent.get(location, location)


def scrubbed(message: str) -> str:
    """
    >>> scrubbed("'s3://me:p@ss@bucket/a?sig=1' is no path")
    "'s3://bucket/a' is no path"
    """
    return _IN_TEXT.sub(r"\g<scheme>\g<rest>", message)
