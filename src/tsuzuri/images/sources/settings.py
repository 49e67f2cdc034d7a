"""What shapes the result of a fetch job."""

from typing import TypedDict


class FetchSettings(TypedDict):
    bucket: int
    buckets: int
    source: str
    path: str | None
    """None for a source on the web."""
    retry: int
    host_budget: int
    conditions: dict[str, object]
    """What else decides outcomes: the state of the local files, or the network's limits."""
