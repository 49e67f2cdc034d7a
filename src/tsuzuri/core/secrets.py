"""Passwords and signatures in the config's URLs. Plans, commands and logs hold a URL's public form alone."""

import atexit
import hashlib
import json
import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from tsuzuri.core.urls import normalise, without_secrets

VARIABLE = "TSUZURI_SECRETS"
_SIGNATURE = re.compile(r"(x-amz-|x-goog-)?signature|sig", re.IGNORECASE)
_PART_OF_A_SIGNATURE = re.compile(
    r"x-(amz|goog)-.*|expires|policy|key-pair-id|s[etpvr]|spr|sk(oid|tid|dutid|[tesv])", re.IGNORECASE
)
"""What S3, Google, CloudFront and Azure add to a URL that they sign. In another URL these may choose the file."""
_CREDENTIAL = re.compile(
    r"(?!.*(page|next|continuation).?token).*(signature|token|secret|password|accessid|accesskeyid)|api_?key|auth|sig",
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
    secret = (_CREDENTIAL, _PART_OF_A_SIGNATURE) if _is_signed(url) else (_CREDENTIAL,)
    return _named_by(url, [pair for pair in _query(url) if not any(each.fullmatch(_key(pair)) for each in secret)])


def public_locations(urls: Iterable[str]) -> dict[str, str]:
    """The URLs by their `public_location`. Where a token is all that tells two apart, it chooses the file.

    >>> [len(public_locations(f"https://a.example/get?{key}={value}" for value in "ab")) for key in ("token", "sig")]
    [2, 1]
    """
    alike = defaultdict(list)
    for url in urls:
        alike[public_location(url)].append(url)
    found: dict[str, str] = {}
    for location, group in alike.items():
        are_several = len({tuple(_query(url)) for url in group if not _is_signed(url)}) > 1
        found |= {_named_by(url, _query(url)) if are_several else location: url for url in group}
    return found


def _query(url: str) -> list[str]:
    return (normalise(url) or "").partition("?")[2].split("&")


def _key(pair: str) -> str:
    return pair.partition("=")[0]


def _is_signed(url: str) -> bool:
    return any(_SIGNATURE.fullmatch(_key(pair)) for pair in _query(url))


def _named_by(url: str, pairs: list[str]) -> str:
    query = "&".join(pairs)
    return without_secrets(url) + (f"#{hashlib.sha256(query.encode()).hexdigest()[:12]}" if query else "")


def lend_secrets(urls: Iterable[str]) -> None:
    """To the processes that this one starts, through a private file outside the run folder that ends with it."""
    os.environ.pop(VARIABLE, None)
    if secrets := {location: url for location, url in public_locations(urls).items() if "@" in url or "?" in url}:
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
