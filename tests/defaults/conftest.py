"""Right and safe defaults, seen from outside.

These tests import nothing from Tsuzuri and use only what its manual shows, so they also run on another version.
"""

import pytest


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.slow)
