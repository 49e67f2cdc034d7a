"""Opening an input file, on a disk or on the web."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, cast

from tsuzuri.net.failures import MissingError

if TYPE_CHECKING:
    import io

    from tsuzuri.net.resuming import ResumingStream
    from tsuzuri.planning.sources import Source
    from tsuzuri.warc.members import Readable


@contextmanager
def open_source(source: Source, base_url: str, network: dict[str, object]) -> Iterator[tuple[Readable, int | None]]:
    """The file, and its size if that is known."""
    if source["kind"] == "file":
        path = Path(source["location"])
        try:
            file = path.open("rb", buffering=0)
        except OSError as error:
            raise MissingError(f"{path} cannot be opened ({error.strerror}).") from None
        with file:
            yield file, path.stat().st_size
        return
    from tsuzuri.config.network import Network
    from tsuzuri.core.secrets import with_secrets
    from tsuzuri.net.download import open_archive

    if source["kind"] == "crawl":
        url = with_secrets(base_url).rstrip("/") + "/" + source["location"]
    else:
        url = with_secrets(source["location"])
    with open_archive(url, Network.model_validate(network)) as opened:
        stream = cast("io.BufferedReader[ResumingStream]", opened)
        stream.peek()  # The size comes with the first answer.
        yield stream, stream.raw.size
