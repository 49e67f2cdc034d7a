"""A list of files as brace ranges, which OpenCLIP, `webdataset` and shells expand."""

import re
from collections.abc import Iterable
from itertools import groupby


def brace_ranges(names: Iterable[str]) -> list[str]:
    """
    >>> brace_ranges(["p/00000.tar", "p/00001.tar", "p/00002.tar"])
    ['p/{00000..00002}.tar']
    >>> brace_ranges(["a_0000-0000.tar", "a_0000-0001.tar", "a_0001-0000.tar", "a_0001-0001.tar", "a_0003-0000.tar"])
    ['a_{0000..0001}-{0000..0001}.tar', 'a_0003-0000.tar']
    """
    # Split, a name has its numbers at the odd places. A shard's file ends in two that count: shard and part.
    split = [re.split(r"(\d{4,})", name) for name in sorted(names)]
    for place in (-2, -4):
        split = _merged(split, place)
    return ["".join(parts) for parts in split]


def _merged(names: list[list[str]], place: int) -> list[list[str]]:
    """One name for each run of names that differ only in counting up at that place."""

    def run_of(listed: tuple[int, list[str]]) -> object:
        index, parts = listed
        if len(parts) < -place:
            return index
        return parts[:place], parts[place + 1 :], len(parts[place]), int(parts[place]) - index

    merged = []
    for _, run in groupby(enumerate(names), run_of):
        first, *others = (parts for _, parts in run)
        if others:
            first[place] = f"{{{first[place]}..{others[-1][place]}}}"
        merged.append(first)
    return merged
