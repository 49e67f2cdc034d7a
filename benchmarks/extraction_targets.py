"""Which blocks of a page make up its labelled text."""

from itertools import accumulate

from benchmarks.extraction_labels import folded, four_grams
from tsuzuri.extraction.layout import HEADING_TAGS, Block

_MAX_PLACES = 40
_SHORT = 10


def wanted_blocks(blocks: list[Block], text: str) -> list[bool | None]:
    """None for a block without letters, or one that the text holds only in part."""
    keys = [folded(block.letters) for block in blocks]
    label = folded(text)
    matches = _best_chain(blocks, keys, label, set(accumulate(map(len, map(folded, text.split())), initial=0)))
    rest = list(label)
    for index, start in matches.items():
        rest[start : start + len(keys[index])] = "_" * len(keys[index])
    unexplained = four_grams("".join(rest))
    wanted: list[bool | None] = []
    for index, key in enumerate(keys):
        if not key or index in matches:
            wanted.append(True if key else None)
            continue
        grams = four_grams(key)
        share = (grams & unexplained).total() / max(grams.total(), 4)
        wanted.append(True if share > 0.7 else None if share > 0.3 else False)
        if share > 0.7:
            unexplained -= grams
    return wanted


def _best_chain(blocks: list[Block], keys: list[str], label: str, edges: set[int]) -> dict[int, int]:
    """Where each matched block starts in the label. Of equal blocks, the one beside other matched ones wins."""
    Chain = tuple[float, int, int, "Chain | None"]
    empty: Chain = (0.0, -1, 0, None)
    best_by_end = [empty] * (len(label) + 2)  # a Fenwick tree

    def best_before(place: int) -> Chain:
        best, place = empty, place + 1
        while place:
            best = max(best, best_by_end[place], key=lambda chain: chain[0])
            place &= place - 1
        return best

    adjacent: dict[int, Chain] = {}
    for index, key in enumerate(keys):
        if not key:
            continue
        tag = blocks[index].box.tag
        worth = len(key) + (tag in HEADING_TAGS) + 2 * (tag == "h1") - 0.9 * (blocks[index].linked > 0)
        chains: dict[int, Chain] = {}
        start = label.find(key)
        while start >= 0 and len(chains) < _MAX_PLACES:
            if len(key) >= _SHORT or {start, start + len(key)} <= edges:
                before = best_before(start)
                score = before[0]
                if start in adjacent and adjacent[start][0] + 1.5 >= score:
                    before, score = adjacent[start], adjacent[start][0] + 1.5
                chains[start + len(key)] = (score + worth, index, start, before)
            start = label.find(key, start + 1)
        for end, chain in chains.items():
            place = end + 1
            while place < len(best_by_end):
                best_by_end[place] = max(best_by_end[place], chain, key=lambda chain: chain[0])
                place += place & -place
        adjacent = chains
    found, link = {}, best_before(len(label))
    while link[3] is not None:
        found[link[1]] = link[2]
        link = link[3]
    return found
