from pathlib import Path

import pytest

from tsuzuri.config.settings import Config
from tsuzuri.core.errors import TsuzuriError
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals.family import Setup
from tsuzuri.signals.measuring import Measurer, text_document

CODE = """
import numpy as np

class Counted:
    def __init__(self, folder):
        self.calls = int((folder / "start").read_text())
    def __call__(self, text):
        self.calls += 1
        return np.array([self.calls])

def spoils(document):
    document["segments"][0]["text"] = ""
    return None

def first_length(document):
    return len(document["segments"][0]["text"]) + len(document["url"])

def fails(text):
    return 1 / 0

def wordy(text):
    return "many"
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(CODE)
    Path("data").mkdir()
    Path("data/start").write_text("10")


def planned(**signals):
    return stamp_lists(Config(signals=signals), Stamps())["signals"]


def measured(signals, times=1):
    measurer = Measurer(Setup(), [], signals)
    return [measurer.measure(text_document(["猫です"], "http://a.example/")).signals for _ in range(times)]


def test_a_class_is_set_up_once_and_its_data_is_tracked():
    entry = {"function": "mine.py:Counted", "files": "data"}
    before = planned(calls=entry)
    assert measured(before, times=2) == [{"calls": 11}, {"calls": 12}]
    Path("data/start").write_text("ten")
    assert planned(calls=entry) != before
    with pytest.raises(TsuzuriError, match=r"signals\.calls.*mine\.py:Counted.*cannot be set up: ValueError"):
        measured(before)


def test_a_function_cannot_change_what_the_next_one_reads():
    signals = planned(
        **{name: {"function": f"mine.py:{name}", "reads": "document"} for name in ("spoils", "first_length")}
    )
    assert measured(signals) == [{"spoils": None, "first_length": 20}]


@pytest.mark.parametrize(("function", "cause"), [("fails", "ZeroDivisionError"), ("wordy", "'many'")])
def test_a_failure_names_the_function_and_the_item(function, cause):
    with pytest.raises(TsuzuriError, match=rf"signals\.mine.*mine\.py:{function}.*{cause}.*http://a\.example/"):
        measured(planned(mine=f"mine.py:{function}"))


def test_a_built_in_name_is_refused_but_quality_is_free_without_its_model():
    assert planned(quality="mine.py:fails")["quality"]["function"] == "fails"
    with pytest.raises(TsuzuriError, match="taken"):
        planned(characters="mine.py:fails")
