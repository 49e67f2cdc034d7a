from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from tsuzuri.core.ledger import EDGES, bin_of
from tsuzuri.judging.criteria import OPERATORS
from tsuzuri.report.histograms import MAX_BARS, histogram, other_thresholds

VALUES = st.one_of(
    st.lists(st.floats(0, 1), min_size=1),
    st.lists(st.integers(0, 30), min_size=1),
    st.lists(st.sampled_from(EDGES) | st.floats(allow_nan=False), min_size=1),
)
ORDERS = st.sampled_from(["<", "<=", ">", ">="])


def criterion(reject_if, threshold):
    return {"name": "x", "signal": "x", "reject_if": reject_if, "threshold": threshold}


@given(VALUES, ORDERS, st.sampled_from(EDGES) | st.floats(allow_nan=False))
def test_other_thresholds_reject_exactly_what_is_said(values, order, threshold):
    for other, rejected in other_thresholds(Counter(map(bin_of, values)), criterion(order, threshold)).items():
        assert rejected == sum(OPERATORS[order](value, other) for value in values)


@given(VALUES, ORDERS, st.sampled_from(EDGES))
def test_bars_hold_every_item_on_its_side_of_the_threshold(values, order, threshold):
    drawn = histogram(Counter(map(bin_of, values)), [criterion(order, threshold)])
    assert sum(bar.items for bar in drawn.bars) == len(values)
    assert sum(bar.passing for bar in drawn.bars) == sum(not OPERATORS[order](value, threshold) for value in values)
    assert len(drawn.bars) <= MAX_BARS
    assert all(0 <= position <= len(drawn.bars) for position in [*drawn.thresholds, *dict(drawn.ticks)])


def test_a_count_gets_whole_thresholds_and_a_line_between_its_bars():
    bins, any_hit = Counter(map(bin_of, [0, 0, 0, 1, 3])), criterion(">", 0.0)
    assert other_thresholds(bins, any_hit) == {1: 1, 2: 1, 3: 0}
    drawn = histogram(bins, [any_hit])
    assert drawn.bars == [("0", 3, 3), ("1", 1, 0), ("2", 0, 0), ("3", 1, 0)]
    assert drawn.thresholds == [1]
