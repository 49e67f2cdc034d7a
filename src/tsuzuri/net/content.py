"""What is asked of a server, and whether its answer is that."""

import re
from dataclasses import dataclass

from tsuzuri.net.outcomes import OK

RASTER_SIGNATURE = re.compile(
    rb"\xff\xd8\xff | \x89PNG | GIF8[79]a | RIFF....WEBP | ....ftyp | BM | II\*\x00 | MM\x00\*", re.DOTALL | re.VERBOSE
)


@dataclass(frozen=True)
class Kind:
    headers: dict[str, str]
    opt_outs: frozenset[str]
    """The X-Robots-Tag directives that refuse it."""
    signature: re.Pattern[bytes] | None

    def judge(self, body: bytes) -> str:
        """By the bytes, since servers label error pages as JPEG and JPEGs as anything."""
        return OK if self.signature is None or self.signature.match(body) else "not_an_image"


IMAGES = Kind(
    # Naming WebP or AVIF would make some servers convert the original.
    {"Accept": "image/*, */*;q=0.5", "Accept-Encoding": "identity"},
    frozenset({"noai", "noimageai", "noindex", "noimageindex", "none"}),
    RASTER_SIGNATURE,
)
PAGES = Kind(
    {"Accept": "text/html, application/xhtml+xml, */*;q=0.5", "Accept-Language": "ja", "Accept-Encoding": "gzip"},
    frozenset({"noai", "noimageai"}),
    None,
)
