"""The respelt selectors find what Trafilatura's own do."""

import random
import re
import runpy

import pytest
from lxml import etree

from tsuzuri.extraction.with_trafilatura import engine  # noqa: F401 (it respells them)

TAGS = ["a", "article", "aside", "details", "div", "h1", "h2", "item", "list", "main", "p", "section", "span", "ul"]


def random_tree(words, attributes, seed):
    choose = random.Random(seed)
    elements = [etree.Element("body")]
    for _ in range(200):
        given = {name: choose.choice(words) for name in choose.choices(attributes, k=choose.randrange(3))}
        elements.append(etree.SubElement(choose.choice(elements), choose.choice(TAGS), given))
    return elements[0]


@pytest.fixture(scope="module")
def selectors():
    """Each as it ships and as it is used, with the name of its list."""
    from trafilatura import xpaths

    shipped = runpy.run_path(xpaths.__file__)
    lists = [name for name, value in shipped.items() if name.endswith("_XPATH") and isinstance(value, list)]
    pairs = [(name, *pair) for name in lists for pair in zip(shipped[name], getattr(xpaths, name), strict=True)]
    return [(name, own, respelt) for name, own, respelt in pairs if own.path != respelt.path]


def test_they_find_the_same_elements(selectors):
    assert len(selectors) == 10
    for name, own, respelt in selectors:
        words = [*re.findall(r"[\w:-]{3,}", " ".join(re.findall("'([^']*)'", own.path))), "infinite-scroll"]
        trees = [random_tree(words, [*re.findall(r"@([\w-]+)", own.path), "href"], seed) for seed in range(5)]
        read = 1 if name == "BODY_XPATH" else None  # Trafilatura takes the first.
        assert any(map(own, trees))
        assert [respelt(tree)[:read] for tree in trees] == [own(tree)[:read] for tree in trees]
