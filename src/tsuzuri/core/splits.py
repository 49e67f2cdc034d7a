"""Which side of the validation split a document is on."""

from hashlib import sha256
from typing import Literal

from tsuzuri.core.urls import host_of


def uniform(text: str) -> int:
    """A hash of 64 bits that is the same in every release."""
    return int.from_bytes(sha256(text.encode()).digest()[:8], "big")


def split_key(url: str, fallback: str) -> int:
    """By the host, so that a site is on the same side in every run and recipe. `fallback` stands in for none."""
    return uniform(host_of(url).removeprefix("www.") or fallback)


def validation_keys(validation_share: float) -> int:
    """The keys below this number are those of validation."""
    return int(validation_share * 2**64)


def side(key: int, validation_share: float) -> Literal["train", "validation"]:
    return "validation" if key < validation_keys(validation_share) else "train"
