import pytest

from tsuzuri.progress.estimate import StageTimes, seconds_left


def note(done, total, **hosts):
    return {"job": "fetch 000", "counts": {"URLs": {"done": done, "total": total}}, "hosts": hosts}


@pytest.mark.parametrize(
    ("stages", "expected"),
    [
        ([StageTimes(10, waiting=5, running=[(30, None)])], None),
        ([StageTimes(10, waiting=40, finished=[50, 70])], 600),
        ([StageTimes(10, waiting=1, finished=[60])], 60),
        ([StageTimes(10, running=[(30, note(1, 4))])], 90),
        ([StageTimes(10, running=[(30, note(9, 10, slow=5000))])], 5000),
        ([StageTimes(100, waiting=4, finished=[60]), StageTimes(10, waiting=8)], 72),
    ],
)
def test_time_left_on_four_slots(stages, expected):
    assert seconds_left(stages, 4) == pytest.approx(expected)
