"""Holds the passes histogram and compact to NumPy.

`against_numpy.py make SUITE...` writes scene.toml with its inputs, and prints the flags that save the results.
`against_numpy.py check SUITE...` makes the same cases again, and compares those results byte for byte.
"""

import math
import sys

import numpy as np

TYPES = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint", "i8": "long", "u8": "ulong",
         "f2": "half", "f4": "float", "f8": "double"}
LENGTHS = [1, 2, 511, 512, 513, 4095, 4096, 4097, 8193, 50021]

making = sys.argv[1] == "make"
random = np.random.default_rng(7)
buffers, passes, expected = [], [], []
np.seterr(all="ignore")


def given(values, vectors=False, planes=False):
    """Declares a buffer that starts as the values."""
    name = f"b{len(buffers)}"
    kind = TYPES[values.dtype.str[1:]] + (str(values.shape[-1]) if vectors else "")
    size = f"size = {values.shape[1]}, planes = {len(values)}" if planes else f"size = {len(values)}"
    buffers.append(f"{name} = {{ type = '{kind}', {size}, file = '{name}.npy', watch = false }}")
    if making:
        np.save(name, values)
    return name


def histogram(want, of, edges=None, weights=None, keys=""):
    """Adds a pass whose result must be want. Its buffer starts as something else."""
    into = given(np.full_like(want, 77))
    if edges is not None:
        keys += f", range = [{float(edges[0])!r}, {float(edges[1])!r}]"
    if weights is not None:
        keys += f", weights = '{given(weights)}'"
    passes.append(f"histogram = {{ of = '{given(of, vectors=of.ndim > 1)}', into = '{into}'{keys} }}")
    expected.append((into, want, f"{passes[-1]}, for {len(of)} of {of.dtype} in {len(want)} bins"))


def own_range(values):
    finite = values[np.isfinite(values)]
    return float(finite.min()), float(finite.max())


def counts(values, bins, edges=None, into="u4"):
    stated = edges or own_range(values)
    histogram(np.histogram(values, bins, stated)[0].astype(into), values, edges)


def edges_for(kind, bins, edges):
    """This is numpy.histogram_bin_edges, which in NumPy 2 refuses edges that coincide."""
    return np.linspace(*edges, bins + 1).astype(kind if np.dtype(kind).kind == "f" else "f8")


def round_the_edges(kind, bins, edges):
    """Returns each edge with the numbers on both sides of it, and those that are not finite."""
    exact = edges_for(kind, bins, edges)
    odd = np.array([np.nan, -np.nan, np.inf, -np.inf, 0.0, -0.0], kind)
    inf = odd[2]
    return random.permutation(np.concatenate([exact, np.nextafter(exact, inf), np.nextafter(exact, -inf), odd] * 3))


def bin_of_each(values, bins, edges):
    """Returns -1 for a value in no bin. This is how NumPy defines the bins, without its fast way to find them."""
    exact = edges_for(values.dtype, bins, edges)
    values = values.astype(exact.dtype)
    found = np.minimum(np.searchsorted(exact, values, "right") - 1, bins - 1)
    return np.where((values >= exact[0]) & (values <= exact[-1]), found, -1)


def counts_by_edges(values, bins, edges):
    histogram(np.bincount(bin_of_each(values, bins, edges) + 1, minlength=bins + 1)[1:].astype("u4"), values, edges)


def exact_sums(values, bins, edges, weights, into):
    """Each bin must be its true sum, rounded once. NumPy's own sums round at every term."""
    found = bin_of_each(values, bins, edges)
    order = np.argsort(found)
    parts = np.split(weights[order], np.searchsorted(found[order], np.arange(bins)))[1:]
    if weights.dtype.kind == "f":
        want = np.array([math.fsum(p) if np.isfinite(p).all() else p.sum() for p in parts]).astype(into)
        want[np.isnan(want)] = np.nan
    else:
        want = np.array([sum(p.tolist()) for p in parts], into)
    histogram(want, values, edges, weights)


def plain():
    for n in LENGTHS:
        counts(random.normal(size=n).astype("f4"), int(random.integers(1, 300)), (-1.7, 2.3))
    for bins, edges in [(1, (0, 1)), (10, (0, 1)), (256, (0, 1)), (997, (-0.3, 0.7)), (2000, (1000.1, 1003)), (77, (1e-30, 3e-29)), (50, (-1e30, 1e37))]:
        counts(round_the_edges("f4", bins, edges), bins, edges)
    counts(np.full(70001, 0.3, "f4"), 256, (0, 1))
    counts(np.array([2.4, 2.5, 3, 3.5, 3.6], "f4"), 4, (3, 3))
    # These ranges have fewer floats than bins, or are wider than any float.
    counts_by_edges(round_the_edges("f4", 1000, (1, 1.00001)), 1000, (1, 1.00001))
    counts_by_edges(round_the_edges("f4", 9, (-3e38, 3e38)), 9, (-3e38, 3e38))


def many_bins():
    counts(round_the_edges("f4", 12001, (-2, 5)), 12001, (-2, 5))
    counts(random.normal(size=100003).astype("f4").round(1), 300007, (-3, 3))
    counts(np.full(70001, 0.3, "f4"), 20000, (0, 1))


def ranges():
    for n in [1, 2, 4097, 50021]:
        counts(random.normal(size=n).astype("f4"), 33)
    counts(round_the_edges("f4", 100, (-0.1, 7)), 100)
    histogram(np.zeros(5, "u4"), np.array([np.nan, np.inf, -np.inf], "f4"))


def weights():
    # The bins' sums span 60 decades, and the terms of each have both signs.
    for n, bins in [(1, 3), (4097, 61), (50021, 61), (50021, 1500)]:
        k = random.uniform(-1, 62, n).astype("f4")
        exact_sums(k, bins, (0, 61), (random.normal(size=n) * 10.0 ** (30 - k)).astype("f4"), "f4")
    bins = np.repeat(np.arange(7, dtype="f4"), 3)
    odd = [3e38, 1e-30, -3e38, 1, np.inf, 1, -np.inf, 1, 1, np.inf, -np.inf, 1, np.nan, 1, 1, 2**24, 1, 2**-20, -1, 1, 0]
    exact_sums(bins, 8, (0, 8), np.array(odd, "f4"), "f4")
    exact_sums(np.zeros(30011, "f4"), 2, (0, 1), np.full(30011, -0.1, "f4"), "f4")


def doubles():
    for _ in range(12):
        bins = int(random.integers(1, 700))
        edges = tuple(np.sort(random.normal(size=2) * 10.0 ** random.integers(-3, 4, 2) * 10.0 ** random.integers(-200, 200)))
        counts(round_the_edges("f8", bins, edges), bins, edges, "i8")
    k = random.uniform(0, 100, 20011)
    exact_sums(k, 100, (0, 100), random.normal(size=len(k)) * 10.0 ** (300 - 6.2 * k), "f8")


def integers():
    counts(random.integers(0, 256, 9001).astype("u1"), 256, (0, 256), "f4")
    counts(random.integers(0, 256, 9001).astype("u1"), 7, (0.5, 200), "f4")
    counts(random.integers(-2**31, 2**31, 9001).astype("i4"), 1000)
    counts(np.arange(2**31 - 3000, 2**31, dtype="i4"), 700)
    counts_by_edges(np.arange(2**64 - 30000, 2**64 - 1, dtype="u8"), 5, (2.0**64 - 20480, 2.0**64))
    k = random.integers(-50, 50, 9001).astype("i2")
    exact_sums(k, 9, (-40, 40), random.integers(-2**55, 2**55, len(k)), "i8")


def halves_and_vectors():
    every_half = np.arange(2**16, dtype="u2").view("f2")
    exact_sums(every_half, 37, (-0.3, 11), random.normal(size=2**16).astype("f2"), "f8")
    points = random.integers(-40, 40, (5003, 4)).astype("f4")
    histogram(np.histogram(points[:, 3], 9, (-7, 30))[0].astype("i4"), points, (-7, 30), keys=", component = 'w'")
    # No length is within rounding of an inner edge, and w is no part of a length.
    lengths = np.linalg.norm(points[:, :3].astype("f8"), axis=1)
    histogram(np.histogram(lengths, 13)[0].astype("i4"), points)


def compaction(keep, others, moves_keep, count="u4"):
    """The kept elements come first and the others follow, both in order."""
    order = np.argsort(keep == 0, kind="stable")
    flags, total = given(keep), given(np.array([77], count))
    names = [flags] if moves_keep else []
    results = [(flags, keep[order] if moves_keep else keep), (total, np.array([np.count_nonzero(keep)], count))]
    for values, shape in others:
        names.append(given(values, **shape))
        results.append((names[-1], values[:, order] if shape.get("planes") else values[order]))
    passes.append(f"compact = {{ keep = '{flags}', values = {names[0] if len(names) == 1 else names!r}, count = '{total}' }}")
    expected.extend((name, want, f"{name} after {passes[-1]}, for {len(keep)} of {keep.dtype}") for name, want in results)


def compact():
    for n in LENGTHS + [255, 256, 8191, 8192, 140009]:
        keep = (random.random(n) < random.random()) * random.integers(-2**31, 2**31, n).astype("i4")
        compaction(keep, [(np.arange(n, dtype="u4"), {}), (random.random((n, 3), "f4"), {"vectors": True})], n % 2 == 1)
    for flag in [0, -2**31]:
        compaction(np.full(9001, flag, "i4"), [(np.arange(9001, dtype="u4"), {})], False)


def compact_types():
    n = 3001
    for kind in ["f2", "f4", "f8"]:
        odd = np.array([0.0, -0.0, np.nan, -np.inf, 1, np.nextafter(np.array(0, kind), np.array(1, kind))], kind)
        compaction(random.choice(odd, n), [], True)
    planes = [(random.random((3, n)), {"planes": True}), (random.integers(0, 256, (2, n, 2)).astype("u1"), {"planes": True, "vectors": True})]
    compaction(random.integers(0, 2, n).astype("u1") * 128, planes, False, "i8")
    compaction(random.integers(0, 2, n).astype("u1"), [], False, "i8")


for suite in sys.argv[2:]:
    globals()[suite]()
if making:
    with open("scene.toml", "w") as scene:
        print("[buffers]", *buffers, *(f"[[step]]\n{p}" for p in passes), sep="\n", file=scene)
    print(*(f"--save {name}=out/{name}.npy" for name, _, _ in expected))
else:
    results = [(np.load(f"out/{name}.npy"), want, what) for name, want, what in expected]
    wrong = [f"{what}:\n got {got}\nwant {want}" for got, want, what in results if got.tobytes() != want.tobytes()]
    sys.exit("\n".join(wrong) or None)
