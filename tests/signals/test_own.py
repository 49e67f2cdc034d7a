import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tsuzuri.config.settings import Config
from tsuzuri.core.errors import ItemError, TsuzuriError
from tsuzuri.planning.lists import stamp_lists
from tsuzuri.planning.recipes import resolved
from tsuzuri.planning.stamps import Stamps
from tsuzuri.signals.family import Setup
from tsuzuri.signals.measuring import Measurer, text_document
from tsuzuri.storage.schemas.columns import number_columns
from tsuzuri.storage.schemas.verdicts import VERDICTS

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
def test_a_function_that_never_works_ends_the_job_with_its_name_and_an_item(function, cause):
    measurer = Measurer(Setup(), [], planned(mine=f"mine.py:{function}"))
    with pytest.raises(ItemError):
        measurer.measure(text_document(["猫です"], "http://a.example/"))
    with pytest.raises(TsuzuriError, match=rf"signals\.mine.*mine\.py:{function}.*{cause}.*http://a\.example/"):
        measurer.check()


def judged(name, threshold):
    return {"signal": name, "reject_if": ">", "threshold": threshold}


def test_a_built_in_name_means_the_users_signal_in_what_the_user_wrote_and_nowhere_else():
    mine = {"name": "mine", "extends": "default", "documents": [judged("error_page", 1), judged("builtin_quality", 2)]}
    Path("file.yaml").write_text(json.dumps({"documents": [judged("quality", 3)], "images": [judged("banner", 4)]}))
    config = resolved(
        Config(
            signals=dict.fromkeys(["error_page", "quality", "banner"], "mine.py:fails"),
            recipes=[mine, "file.yaml"],
            export_options={"subset_size": 1, "subset_by": "-quality"},
        )
    )
    signals = [{each.name: each.signal for each in recipe.documents + recipe.images} for recipe in config.recipes]
    assert {
        "error_page": "error_page__own",
        "builtin_error_page": "error_page",
        "builtin_quality": "quality",
        "banner": "banner",
    }.items() <= signals[0].items()
    assert signals[1] == {"quality": "quality__own", "banner": "banner"}
    assert config.export_options.subset_by == "-quality__own"
    assert resolved(Config(**config.model_dump(exclude={"input"}))).model_dump() == config.model_dump()


def test_the_verdicts_hold_the_users_signal_under_its_name(tmp_path):
    row = {"url": "a", "evidence": "{}", "evidence__own": 1.0, "characters": 2.0, "characters__own": 3.0}
    with VERDICTS.write(tmp_path / "verdicts", number_columns(list(row)[2:])) as table:
        table.add(row)
    public = {"evidence": 1, "builtin_evidence": "{}", "characters": 3, "builtin_characters": 2}
    assert public.items() <= pq.read_table(tmp_path / "verdicts").to_pylist()[0].items()
    assert list(VERDICTS.read(tmp_path / "verdicts", list(row))) == [row]
