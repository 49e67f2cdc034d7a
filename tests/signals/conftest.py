import pytest

from benchmarks.word_filters import TextMeasurer, japanese_texts


@pytest.fixture(scope="session")
def measurer():
    return TextMeasurer()


@pytest.fixture(scope="session")
def real_texts(web_sample):
    """The main text of each real Japanese page."""
    return japanese_texts(web_sample)
