"""The hashes by which a run finds the copies of a text."""

from typing import TypedDict

from tsuzuri.signals.minhash import signature
from tsuzuri.text.editing import line_hash
from tsuzuri.text.normalisation import squeezed


class Fingerprint(TypedDict):
    """A copy has the same, whatever its white space and the width of its characters. An empty text has None."""

    text_hash: int | None
    extracted_hash: int | None
    """Of the text before it was cleaned, as a whole copy on another site need not lose the same lines."""
    minhash: bytes | None


def fingerprint_of(text: str, extracted: str) -> Fingerprint:
    letters = squeezed(text)
    all_letters = letters if extracted == text else squeezed(extracted)
    return {
        "text_hash": line_hash(letters) if letters else None,
        "extracted_hash": line_hash(all_letters) if all_letters else None,
        "minhash": signature(letters) if letters else None,
    }
