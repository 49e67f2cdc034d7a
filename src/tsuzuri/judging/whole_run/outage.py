"""Noticing that no image of the whole run could be fetched."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.net import outcomes
from tsuzuri.storage.schemas.images import FETCHED

OUTAGE_FAILURES = 10


def check_for_outage(fetched: Sequence[Path]) -> None:
    """A fetch job sees only its own hosts, and may have too few to tell an outage from dead links."""
    failures = 0
    for group in (group for path in fetched for group in FETCHED.batches(path, ["outcome"])):
        counts = Counter(group["outcome"].to_pylist())
        if counts[outcomes.OK]:
            return
        failures += sum(counts[outcome] for outcome in outcomes.TRANSIENT)
    if failures > OUTAGE_FAILURES:
        raise TsuzuriError(
            f"no image could be fetched, and {failures:,} URLs failed for reasons that may pass. "
            "Check the network, then raise `images.retry` by one. "
            "Behind a proxy that opens TLS, name its certificate in SSL_CERT_FILE."
        )
