"""What is asked of a server, and whether its answer is that."""

import re
from dataclasses import dataclass

from tsuzuri.net.opt_outs import IMAGE_AGENTS, PAGE_AGENTS
from tsuzuri.net.outcomes import OK

RASTER_SIGNATURE = re.compile(
    rb"\xff\xd8\xff | \x89PNG | GIF8[79]a | RIFF....WEBP | ....ftyp | BM | II\*\x00 | MM\x00\*", re.DOTALL | re.VERBOSE
)


@dataclass(frozen=True)
class Kind:
    headers: dict[str, str]
    agents: tuple[str, ...]
    """The names whose groups in robots.txt count."""
    is_image: bool

    def judge(self, body: bytes) -> str:
        """By the bytes, since servers label error pages as JPEG and JPEGs as anything."""
        return "not_an_image" if self.is_image and not RASTER_SIGNATURE.match(body) else OK


IMAGES = Kind(
    # Naming WebP or AVIF would make some servers convert the original.
    {"Accept": "image/*, */*;q=0.5", "Accept-Encoding": "identity"},
    IMAGE_AGENTS,
    is_image=True,
)
PAGES = Kind(
    {"Accept": "text/html, application/xhtml+xml, */*;q=0.5", "Accept-Language": "ja", "Accept-Encoding": "gzip"},
    PAGE_AGENTS,
    is_image=False,
)
