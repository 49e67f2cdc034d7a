"""Final documents made to order, and written through the real writers."""

import hashlib
import io
import uuid

from PIL import Image

from tsuzuri.core.documents import image_urls
from tsuzuri.core.splits import side, split_key
from tsuzuri.exports.export import Target, export_named
from tsuzuri.judging.exported_forms import sentences_of

SETTINGS = {
    "end_token": None,
    "join_broken_lines": True,
    "text_format": "plain",
    "jpeg_max_side": None,
    "tar_bytes": 10**9,
    "passed": "",
}


def split_of(url, validation_share):
    return side(split_key(url, ""), validation_share)


def picture(size=(8, 6), kind="JPEG", **options):
    data = io.BytesIO()
    Image.effect_mandelbrot(size, (-2, -1, 1, 1), 20).convert("RGB").save(data, kind, **options)
    return data.getvalue()


def stored(folder, data):
    sha256 = hashlib.sha256(data).hexdigest()
    (folder / sha256).write_bytes(data)
    return {"sha256": sha256, "path": str(folder / sha256), "offset": 0, "length": len(data), "width": 8, "height": 6}


def document(segments, image=None, number=0):
    """Every image URL has the bytes of `image`."""
    return {
        "doc_id": str(uuid.UUID(int=number)),
        "url": f"https://a.example/{number}",
        "title": "題",
        "date": "2024-03-01T00:00:00Z",
        "perplexity": 9.0,
        "topic": "life",
        "copies": 1,
        "carried": None,
        "removed_lines": [],
        "warc_filename": "a.warc.gz",
        "warc_offset": 0,
        "warc_length": 1,
        "segments": segments,
        "sentences": sentences_of(segments),
        "images": [{"similarities": None, "url": url} | image for url in dict.fromkeys(image_urls(segments))],
    }


def write(folder, name, documents, **settings):
    """Returns the errors."""
    export, errors = export_named(name), []
    first_file = folder / export.file.format(source="s", number="0000")
    target = Target(folder, "s_0000", first_file, SETTINGS | settings, on_error=errors.append)
    target.tokenizer = settings.get("tokenizer")
    export.write(target, documents)
    return [error.reason for error in errors]
