from dataclasses import replace

import numpy as np
import pytest

from tsuzuri.core.errors import TsuzuriError
from tsuzuri.extraction.fast import weights
from tsuzuri.extraction.fast.network import Network, features_from

NETWORK = Network(["size", "links", "is_heading"], np.array([[1.0, -1, 0, 0]]), np.array([1.0, 0]))
ROW = np.array([9, 0])


def test_a_saved_network_gives_the_same(tmp_path):
    NETWORK.save(tmp_path / "network.json")
    features = features_from(2, {"size": ROW, "links": 0 * ROW}, {"is_heading": ROW > 0})
    assert Network.load(tmp_path / "network.json").probabilities(features) == pytest.approx([10 / 11, 0.5])


@pytest.mark.parametrize(
    "numbers",
    [
        {"links": ROW, "size": ROW},
        {"size": ROW},
        {"size": ROW, "links": ROW, "more": ROW},
        {("size", "links"): np.array([ROW])},
    ],
)
def test_features_of_another_order_or_shape_are_refused(numbers):
    with pytest.raises(TsuzuriError, match="features"):
        NETWORK.probabilities(features_from(2, numbers, {"is_heading": ROW > 0}))


def test_weights_that_do_not_fit_their_inputs_are_refused():
    with pytest.raises(TsuzuriError, match="do not fit"):
        replace(NETWORK, inputs=["size"])


@pytest.mark.parametrize("name", ["TEXT_NETWORK", "PICTURE_NETWORK"])
def test_other_weights_have_another_checksum(name, tmp_path, monkeypatch):
    before, network = weights.weights_checksum(), Network.load(getattr(weights, name))
    replace(network, output=network.output + 1).save(tmp_path / "network.json")
    monkeypatch.setattr(weights, name, tmp_path / "network.json")
    assert weights.weights_checksum() != before
