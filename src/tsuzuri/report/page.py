"""Static pages, from the templates in reports/."""

import base64
import hashlib
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tsuzuri.report.table import counted, percent, short, shown

LARGEST_ATTACHMENT = 400_000
"""A larger table, such as a crawl's list of input files, is only named."""
_MEDIA_TYPES = {"pdf": "application/pdf", "png": "image/png", "csv": "text/csv", "jpg": "image/jpeg"}


def render_page(templates: Path, name: str, values: Mapping[str, object]) -> str:
    environment = Environment(
        loader=FileSystemLoader(templates),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"shown": shown, "short": short, "counted": counted, "script_hash": _script_hash}
    environment.globals |= {**values, "percent": percent}
    return environment.get_template(name).render()


def _script_hash(script: str) -> str:
    """As a Content-Security-Policy names a script."""
    return f"sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}"


def attachments(files: Mapping[str, bytes]) -> dict[str, str | None]:
    """Links that hold the files themselves, and so still work when the page is sent alone."""
    return {
        name: data_url(content, name.rpartition(".")[2]) if len(content) <= LARGEST_ATTACHMENT else None
        for name, content in files.items()
    }


def data_url(content: bytes, suffix: str) -> str:
    return f"data:{_MEDIA_TYPES.get(suffix, 'text/plain')};base64,{base64.b64encode(content).decode()}"
