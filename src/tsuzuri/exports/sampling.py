"""The hashes that send a host to validation and give a document its place in a draw."""

from hashlib import sha256

from tsuzuri.core.urls import host_of


def site_of(url: str) -> int:
    return uniform(host_of(url).removeprefix("www."))


def split_of(url: str, validation_share: float) -> str:
    """By the host alone, so that no site is on both sides, in any run or recipe."""
    return "validation" if validation_share and site_of(url) < validation_share * 2**64 else "train"


def uniform(text: str) -> int:
    return int.from_bytes(sha256(text.encode()).digest()[:8], "big")
