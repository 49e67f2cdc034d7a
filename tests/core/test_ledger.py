import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.core.ledger import EDGES, Ledger, bin_of
from tsuzuri.storage.ledgers import JobRecord, read_record, write_record

STEPS = ["a", "b", "c"]
items = st.lists(st.tuples(st.lists(st.sampled_from(STEPS), unique=True), st.floats(-1e9, 1e9)), max_size=30)


def ledger_of(numbered):
    ledger = Ledger()
    for name in STEPS:
        ledger.step("documents", name)
    for number, (failed, value) in numbered:
        ledger.pass_through("documents", STEPS, failed)
        ledger.observe("documents/x", value)
        ledger.tally("failures", str(len(failed)))
        ledger.offer_example("kept", str(number), lambda number=number: {"number": number})
    return ledger


@given(items)
def test_each_step_takes_in_what_the_last_kept(found):
    steps = ledger_of(enumerate(found)).steps["documents"]
    entering = len(found)
    for name in STEPS:
        assert steps[name].entered == entering
        assert steps[name].failed_alone == sum(failed == [name] for failed, _ in found)
        entering = steps[name].kept
    assert entering == sum(not failed for failed, _ in found)


@given(items, st.integers(1, 5), st.integers())
def test_parts_add_up_to_the_whole_in_any_order(found, count, seed):
    numbered = list(enumerate(found))
    parts = [ledger_of(numbered[start::count]) for start in range(count)]
    random.Random(seed).shuffle(parts)
    total = Ledger()
    for part in parts:
        total.add(Ledger.from_json(json.loads(json.dumps(part.to_json()))))
    assert total == ledger_of(numbered)


@given(st.floats(allow_nan=False), st.sampled_from(EDGES))
def test_bins_order_values_exactly_against_every_edge(value, edge):
    assert (bin_of(value) < bin_of(edge), bin_of(value) == bin_of(edge)) == (value < edge, value == edge)


def test_the_error_budget():
    ledger = Ledger()
    step = ledger.step("documents", "extract")
    step.kept, step.error_reasons["too_slow"] = 80, 20
    ledger.check_error_budget("documents", "extract", 0.2)
    step.error_reasons["too_slow"] += 1
    with pytest.raises(TsuzuriError, match=r"21 of 101 documents .*too_slow: 21"):
        ledger.check_error_budget("documents", "extract", 0.2)


def test_a_ledger_file_is_json_and_notices_damage(tmp_path):
    path = tmp_path / "ledger.json"
    record = JobRecord("x", {}, ledger_of([(0, (["a"], 1.0))]), {}, {}, {"text": "改行\n\r\u2028"})
    write_record(path, record)
    assert read_record(path) == record
    assert json.loads(path.read_bytes())["format"] == "ledger/1"
    path.write_bytes(path.read_bytes().replace(b'"rejected": 1', b'"rejected": 2'))
    with pytest.raises(TsuzuriError, match="damaged"):
        read_record(path)
