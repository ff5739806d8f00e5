"""Buffers as arrays."""

import tracemalloc

import numpy as np
import pytest

import tandem

KERNEL = """
typedef struct { short turns; float angle; } Wheel;
typedef struct { char kind; float3 pos; Wheel wheels[2]; } Car;

kernel void drive(global Car *cars) {
    global Car *car = cars + get_global_id(0);
    car->pos.z += car->kind;
    car->wheels[1].turns += 1;
}
"""

SCENE = """
step = [{ kernel = "drive", over = "cars" }]
derive = [{ copy = ["floats", "derived"] }]
probes.sum = { of = "longs", reduce = "sum" }
images.picture = { format = "rgba8", size = [4, 2] }

[buffers]
floats = { type = "float", size = [3, 2] }
derived = { type = "float", size = "floats" }
halves = { type = "half", size = 2 }
vectors = { type = "float3", size = [4, 2], planes = 5 }
bytes = { type = "uchar", size = 2 }
longs = { type = "long", size = 2 }
ulongs = { type = "ulong", size = 2 }
cars = { type = "Car", size = 3 }
large = { type = "int", size = 4000000 }
eastings = { type = "float", file = "eastings.csv", read = { origin = [412000000] } }
"""


@pytest.fixture(scope="module")
def sim():
    with tandem.open_text(SCENE, KERNEL, files={"eastings.csv": "412000000.25\n412000001.5\n"}) as sim:
        yield sim


@pytest.mark.parametrize("name, dtype, shape", [
    ("floats", "f4", (2, 3)), ("halves", "f2", (2,)), ("vectors", "f4", (5, 2, 4, 3)), ("bytes", "u1", (2,)),
    ("longs", "i8", (2,)), ("picture", "u1", (2, 4, 4)),
])
def test_an_array_comes_back_as_it_went(sim, name, dtype, shape):
    assert (sim.buffers[name].dtype, sim.buffers[name].shape) == (dtype, shape)
    array = np.arange(np.prod(shape)).reshape(shape).astype(dtype)
    sim[name] = array
    assert sim[name].dtype == dtype
    assert np.array_equal(sim[name], array)


def test_an_array_is_the_scripts_own(sim):
    sim["floats"] = 1
    array = sim["floats"]
    assert array.flags.owndata and array.flags.writeable
    array += 1
    assert sim["floats"].sum() == 6


@pytest.mark.parametrize("name, value, expected", [
    ("floats", np.full((2, 3), 0.1), [[np.float32(0.1)] * 3] * 2),
    ("floats", np.arange(6, dtype="f4").reshape(3, 2).T, [[0, 2, 4], [1, 3, 5]]),
    ("floats", np.arange(12, dtype=">f4").reshape(2, 6)[::-1, ::2], [[6, 8, 10], [0, 2, 4]]),
    ("floats", 7, [[7] * 3] * 2),
    ("halves", [np.inf, 1e-30], [np.inf, 0]),
    ("halves", np.ma.array([1, 2], mask=False), [1, 2]),
    ("bytes", [0.0, 255.0], [0, 255]),
    ("bytes", 3.0, [3, 3]),
    ("bytes", np.array([True, False]), [1, 0]),
    ("longs", np.array([-2.0**63, 2.0**62]), [-2**63, 2**62]),
    ("ulongs", [2**64 - 1, 1], [2**64 - 1, 1]),
    ("eastings", [412000003.125, 412000000], [412000003.125, 412000000]),
    ("eastings", np.array([412000003, 412000001], "i4"), [412000003, 412000001]),
])
def test_what_loses_nothing_is_converted(sim, name, value, expected):
    sim[name] = value
    assert sim[name].tolist() == expected


@pytest.mark.parametrize("name, value, message", [
    ("floats", np.zeros((3, 2)), r"the shape \(3, 2\), and the buffer \(2, 3\)"),
    ("floats", np.zeros(3), "the shape"),
    ("floats", 1e39, r"1e\+39 is too large for float32"),
    ("floats", np.zeros((2, 3), complex), "complex"),
    ("floats", "1", "holds <U1"),
    ("floats", None, "holds object"),
    ("floats", [[1, 2, 3], [4]], "not an array"),
    ("halves", [1, 70000], "70000 is too large for float16"),
    ("halves", np.ma.array([1, 2], mask=[0, 1]), "masked"),
    ("bytes", [1, 1.5], "1.5 is not a whole number"),
    ("bytes", [1, np.nan], "nan is not a whole number"),
    ("bytes", [1, 256], "256 does not fit uint8"),
    ("bytes", -1, "-1 does not fit uint8"),
    ("longs", 2.0**63, "does not fit int64"),
    ("longs", np.array([1, 2**63], "u8"), "does not fit int64"),
    ("ulongs", [2**63, -1], "-1 does not fit uint64"),
    ("cars", np.zeros(3), "kind, pos, wheels"),
    ("cars", np.zeros(3, [("kind", "i1")]), "kind, pos, wheels"),
    ("cars", np.zeros(3, [("kind", "i1"), ("pos", "f4"), ("wheels", "f4")]), r"cars.pos: the array has the shape \(3,\)"),
    ("cars", 0.5, "cars.kind: 0.5 is not a whole number"),
    ("derived", 9, "derive"),
])
def test_what_would_lose_something_is_refused(sim, name, value, message):
    before = sim[name]
    with pytest.raises(tandem.Error, match=message):
        sim[name] = value
    assert sim[name].tobytes() == before.tobytes()


def test_structs_are_structured_arrays(sim):
    sim["cars"] = 0
    cars = sim["cars"]
    cars["kind"] = [1, 2, 3]
    cars["wheels"]["turns"] = 10
    sim["cars"] = cars
    sim.step(2)
    cars = sim["cars"]
    assert cars["pos"].tolist() == [[0, 0, 2], [0, 0, 4], [0, 0, 6]]
    assert cars["wheels"]["turns"].tolist() == [[10, 12]] * 3


def test_fields_are_matched_by_name(sim):
    wheel = [("angle", "f8"), ("turns", "i8")]
    cars = np.zeros(3, np.dtype([("wheels", wheel, 2), ("pos", "f8", 3), ("kind", "i4")], align=True))
    cars["kind"] = 5
    cars["wheels"]["angle"] = 0.5
    sim["cars"] = cars
    assert sim["cars"]["kind"].tolist() == [5] * 3
    assert sim["cars"]["wheels"][0].tolist() == [(0, 0.5)] * 2


def test_an_integer_probe_keeps_its_digits(sim):
    sim["longs"] = [2**60, 1]
    assert sim.probes["sum"] == 2**60 + 1


def test_names(sim):
    assert "cars" in sim and "nope" not in sim
    assert not sim.buffers["derived"].writable
    for name in ("nope", "a/b c?"):
        with pytest.raises(tandem.Error, match=name):
            sim[name]
        with pytest.raises(tandem.Error, match=name):
            sim[name] = 0
    for name in (("floats", 0), "", ".."):
        with pytest.raises(tandem.Error, match="is not the name of a buffer"):
            sim[name]


def test_a_large_array_is_not_copied_on_its_way(sim):
    array = np.arange(4_000_000, dtype="i4")
    tracemalloc.start()
    try:
        sim["large"] = array
        writing = tracemalloc.get_traced_memory()[1]
        back = sim["large"]
        reading = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert np.array_equal(back, array)
    assert writing < 0.1 * array.nbytes
    assert reading < 1.1 * array.nbytes
