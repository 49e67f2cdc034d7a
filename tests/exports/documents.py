"""Final documents made to order, and written through the real writers."""

import hashlib
import importlib
import io
import uuid

from PIL import Image

from tsuzuri.core.documents import image_urls
from tsuzuri.exports.writing import Target
from tsuzuri.judging.assembly import sentences_of

SETTINGS = {"pickles": True, "jpeg_max_side": None, "tar_bytes": 10**9}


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
        "warc_filename": "a.warc.gz",
        "warc_offset": 0,
        "warc_length": 1,
        "segments": segments,
        "sentences": sentences_of(segments),
        "images": [image | {"url": url} for url in dict.fromkeys(image_urls(segments))],
    }


def write(folder, export, documents, **settings):
    with importlib.import_module(f"tsuzuri.exports.{export}").writer(
        Target(folder, "s_0000", SETTINGS | settings)
    ) as add:
        for each in documents:
            add(each)
