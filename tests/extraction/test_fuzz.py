"""A short, seeded run of benchmarks/fuzz.py on a small page."""

import pytest

from benchmarks.fuzz import check
from tests.extraction.pages import article


@pytest.mark.parametrize("first_seed", [0, 200, 400])
def test_mutated_pages_raise_nothing(first_seed):
    sources = [article('<h2>港</h2><figure><img src="a.jpg"><figcaption>朝</figure><table><tr><td>1<td>2</table>')]
    for seed in range(first_seed, first_seed + 200):
        check(sources, seed)
