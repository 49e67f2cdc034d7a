"""Reading an image's original bytes from wherever they lie."""

import hashlib
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.final_documents import ImageRef


def read_image(ref: ImageRef) -> bytes:
    """The very bytes that were checked, or an error: a file that was replaced must not reach an export."""
    try:
        with Path(ref["path"]).open("rb") as stream:
            stream.seek(ref["offset"])
            data = stream.read(ref["length"])
    except OSError as error:
        raise TsuzuriError(
            f"{ref['path']} holds an image of this run but cannot be read ({error.strerror}). "
            "Restore the file, or run again with `--forcerun fetch`."
        ) from None
    if hashlib.sha256(data).hexdigest() != ref["sha256"]:
        raise TsuzuriError(
            f"{ref['path']} has changed: the image at byte {ref['offset']} no longer has its checksum. "
            "Restore the file, or run again with `--forcerun fetch`."
        )
    return data
