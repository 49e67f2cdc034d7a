"""How image work is divided. Stored data lies in fixed partitions, so the number of jobs can change freely."""

import zlib

COUNT = 256


def of_host(host: str) -> int:
    return zlib.crc32(host.encode()) % COUNT


def of_checksum(sha256: str) -> int:
    return int(sha256[:2], 16)


def in_bucket(bucket: int, buckets: int) -> range:
    """The partitions that one of `buckets` jobs handles.

    >>> in_bucket(1, 4)
    range(64, 128)
    """
    return range(bucket * COUNT // buckets, (bucket + 1) * COUNT // buckets)
