"""Params and probes."""

import math

import numpy as np
import pytest

import tandem


def test_params_are_a_mapping(sim):
    assert {"n", "rate", "dt"} <= set(sim.params)
    assert dict(sim.params) == dict(sim.params.items()) == sim.params.copy()
    assert list(sim.params.values()) == [sim.params[name] for name in sim.params]
    assert len(sim.params) == len(sim.params.copy())
    assert "nope" not in sim.params and sim.params.get("nope", 5) == 5
    assert "'rate': 1" in repr(sim.params)


@pytest.mark.parametrize("name, value, expected", [
    ("rate", 0.1, 0.1),
    ("rate", np.float32(0.25), 0.25),
    ("rate", np.array(3), 3),
    ("rate", "n / 8", 0.5),
    ("n", np.uint8(7), 7),
    ("seed", 2**32 - 1, 2**32 - 1),
    ("lit", np.True_, True),
    ("wind", np.array([1.5, 2, 3]), [1.5, 2, 3]),
    ("wind", (np.float16(0.5), "n", 0), [0.5, 4, 0]),
])
def test_a_param_takes(sim, name, value, expected):
    sim.params[name] = value
    assert sim.params[name] == expected


def test_a_param_acts_from_the_next_step(sim):
    sim.step(2)
    sim.params["rate"] = 10
    sim.step(1)
    assert (sim.steps, sim.time, sim.probes["total"]) == (3, 1.5, 12 * 12)


@pytest.mark.parametrize("change, message", [
    ({"rate": math.nan}, "rate: its value cannot be NaN"),
    ({"wind": np.array([0, np.inf, 0])}, "wind: its value cannot be infinite"),
    ({"rate": 1j}, "rate: 1j cannot be its value"),
    ({"rate": None}, "rate: None cannot be its value"),
    ({"rate": -1}, "It only counts up"),
    ({"rte": 1}, "rte"),
    ({"wind": [1, 2]}, "wind"),
])
def test_update_sets_all_or_none(sim, change, message):
    before = sim.params.copy()
    with pytest.raises(tandem.Error, match=message):
        sim.params.update(change, lit=True)
    assert sim.params.copy() == before


def test_an_unknown_name_lists_the_known(sim):
    for mapping, known in ((sim.params, "rate"), (sim.probes, "total"), (sim.buffers, "u"), (sim.history(), "total")):
        with pytest.raises(tandem.Error, match=rf"^the scene has no \w+ 'nope'\n  Its .*\b{known}\b"):
            mapping["nope"]


def test_a_probe_that_is_not_finite_is_nan(sim):
    assert math.isnan(sim.probes["undefined"])
    assert np.isnan(sim.history()["undefined"]).all()


def test_a_param_that_is_mistaken_for_an_attribute_is_refused(sim):
    with pytest.raises(AttributeError, match=r"sim.params\['rate'\]"):
        sim.params.rate = 2
    with pytest.raises(AttributeError, match=r"sim.params\['dt'\]"):
        sim.dt = 2
    with pytest.raises(KeyError, match="rtae"):
        sim.params["rtae"] = 2
