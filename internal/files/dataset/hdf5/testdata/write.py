"""Writes HDF5 and NetCDF-4 files into a folder, and beside some a .json file of what h5py or netCDF4 reads from them."""
import base64
import json
import os
import sys

import h5py
import netCDF4
import numpy as np

SCALARS = dict(i1="char", u1="uchar", i2="short", u2="ushort", i4="int", u4="uint", i8="long", u8="ulong",
               f2="half", f4="float", f8="double")
rng = np.random.default_rng(5)


def record(arrays, name, values):
    """Adds each numeric part of the values to arrays."""
    kind = values.dtype.kind
    if values.dtype.names:
        for member in values.dtype.names:
            record(arrays, f"{name}.{member}", values[member])
    elif kind == "c":
        record(arrays, name + ".r", values.real)
        record(arrays, name + ".i", values.imag)
    elif kind in "biuf":
        code = "i1" if kind == "b" else f"{kind}{min(values.dtype.itemsize, 8)}"
        raw = base64.b64encode(values.astype("<" + code).tobytes()).decode()
        arrays.append(dict(Name=name, Scalar=SCALARS[code], Shape=values.shape, Raw=raw))


def by_h5py(group, prefix="", ancestors=()):
    arrays = []
    for name in group:
        item = group.get(name)
        if isinstance(item, h5py.Group) and item not in (group, *ancestors):
            arrays += by_h5py(item, f"{prefix}{name}/", (group, *ancestors))
        elif isinstance(item, h5py.Dataset) and item.shape is not None and item.dtype.kind != "O":
            record(arrays, prefix + name, np.asarray(item[()]))
    return arrays


def by_netcdf(group, prefix=""):
    arrays = []
    for name, variable in group.variables.items():
        values = variable[...]
        if np.ma.is_masked(values):
            values = (values if values.dtype.kind == "f" else values.astype("f8")).filled(np.nan)
        record(arrays, prefix + name, np.asarray(values))
    for name, inner in group.groups.items():
        arrays += by_netcdf(inner, f"{prefix}{name}/")
    return arrays


def expect(name):
    with netCDF4.Dataset(name) if name.endswith(".nc") else h5py.File(name) as f, open(name + ".json", "w") as out:
        json.dump(by_netcdf(f) if name.endswith(".nc") else by_h5py(f), out)


def noise(shape, dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "f":
        return rng.normal(size=shape).astype(dtype)
    return np.frombuffer(rng.bytes(int(np.prod(shape)) * dtype.itemsize), dtype).reshape(shape)


def write_types(name, **options):
    with h5py.File(name, "w", **options) as f:
        for code in SCALARS:
            for order, word in ("<", "little"), (">", "big"):
                f[f"{word}/{code}"] = noise((3, 4), order + code)
                f.create_dataset(f"{word}/packed/{code}", data=noise((5, 7), order + code), chunks=(2, 3), compression="gzip")
        f["scalar"] = 2.5
        f["none"] = np.zeros((0, 3))
        f["bool"] = np.array([True, False, True])
        f["extended"] = np.array([1, -2.5], np.longdouble)
        f["complex"] = noise(4, "f4") + 1j * noise(4, "f4")
        f.create_dataset("enum", data=[300, 1], dtype=h5py.enum_dtype(dict(a=1, b=300), ">i2"))
        f.create_dataset("vectors", (4,), dtype=np.dtype((">f4", (2, 3))))[...] = noise((4, 2, 3), "f4")
        table = np.zeros(5, [("id", ">i8"), ("tag", "S3"), ("at", "f4", (3,)), ("inner", [("a", "u1"), ("z", "c16")], (2,))])
        table["id"], table["at"] = noise(5, "i8"), noise((5, 3), "f4")
        table["inner"]["a"], table["inner"]["z"] = noise((5, 2), "u1"), noise((5, 2), "f8") * (1 + 2j)
        f["table"] = table
        f.create_dataset("packed table", data=table, chunks=(2,), compression="gzip", shuffle=True, fletcher32=True)
        f["named"] = np.array([(1.5, "a"), (2.5, "bc")], [("x", "f8"), ("name", h5py.string_dtype())])
        f.create_dataset("unwritten", (3, 2), "f4", fillvalue=7)
        f.create_dataset("sparse", (6, 6), "i2", chunks=(2, 2), fillvalue=-1)[2:4, 2:4] = 5
        f.create_dataset("growing", data=noise((3, 2), "f4"), maxshape=(None, 2))
        f.create_dataset("offsets", data=np.arange(100), scaleoffset=0)
        f["cosmology"] = np.arange(3.0)
        f["cosmology"].attrs.update(scale_factor=0.5, units="Mpc")
        compact = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        compact.set_layout(h5py.h5d.COMPACT)
        f.create_dataset("compact", data=noise(5, "f8"), dcpl=compact)
        narrow = h5py.h5t.STD_I16BE.copy()
        narrow.set_precision(12)
        narrow.set_offset(2)
        h5py.h5d.create(f.id, b"narrow", narrow, h5py.h5s.create_simple((3,)))
        f["narrow"][...] = [-2048, 5, 2047]
        f["text"] = "words"
        f["null"] = h5py.Empty("f4")
    expect(name)


def write_random():
    with h5py.File("random.h5", "w") as f:
        for n in range(150):
            shape = tuple(rng.integers(1, 9, rng.integers(1, 5)))
            chunks = tuple(rng.integers(1, axis + 1) for axis in shape) if n % 3 else None
            values = noise(shape, rng.choice(["<", ">"]) + rng.choice(list(SCALARS)))
            f.create_dataset(f"step_{n % 10}/{n}", data=values, chunks=chunks, compression="gzip" if n % 3 == 2 else None)
        values = (np.arange(70 * 90 * 110, dtype=">u4") % 1009).reshape(70, 90, 110)
        f.create_dataset("several slabs", data=values, chunks=(16, 32, 50), compression=1)
    expect("random.h5")


def write_links():
    with h5py.File("other.h5", "w") as f:
        f["far"] = noise(6, "f4")
        f["group/back"] = h5py.ExternalLink("links.h5", "/")
        f["group/x"] = 3
    with h5py.File("links.h5", "w") as f:
        f["a/x"] = noise(6, "f4")
        f["a/loop"] = f["a"]
        f["a/root"] = h5py.SoftLink("/")
        f["alias"] = h5py.SoftLink("/a")
        f["hard"] = f["a/x"]
        f["external"] = h5py.ExternalLink("other.h5", "far")
        f["external group"] = h5py.ExternalLink("other.h5", "group")
        f.create_dataset("raw", data=noise(6, "f4"), external=[(os.path.abspath("raw.bin"), 8, h5py.h5f.UNLIMITED)])
        layout = h5py.VirtualLayout((2, 6), "f4")
        layout[0], layout[1] = h5py.VirtualSource("other.h5", "far", (6,)), h5py.VirtualSource(".", "a/x", (6,))
        f.create_virtual_dataset("virtual", layout)
    expect("links.h5")
    with h5py.File("dangling.h5", "w") as f:
        f["good"] = 1
        f["soft"], f["self"] = h5py.SoftLink("/nowhere"), h5py.SoftLink("/self")
        f["external"] = h5py.ExternalLink("absent.h5", "x")
        f.create_dataset("raw", (60,), "f4", external=[(os.path.abspath("raw.bin"), 0, 240)])
        for name, source in ("virtual file", ("absent.h5", "far")), ("virtual dataset", ("other.h5", "absent")), ("x", (".", "x")):
            layout = h5py.VirtualLayout((6,), "f4")
            layout[:] = h5py.VirtualSource(*source, (6,))
            f.create_virtual_dataset(name, layout)
    with h5py.File("maze.h5", "w") as f:
        f["40/x"] = 1
        for n in reversed(range(40)):
            f[f"{n}/left"] = f[f"{n}/right"] = f[str(n + 1)]


def write_refusals():
    with h5py.File("refusals.h5", "w") as f:
        f["good"] = np.arange(4)
        f.create_dataset("lzf", data=np.zeros(100), compression="lzf")
        f.create_dataset("vast", (1 << 20, 1 << 20), "f4", chunks=(8, 8), compression="gzip")[0, 0] = 1
        f.create_dataset("vast and plain", (1 << 20, 1 << 20), "f4")
        f.create_dataset("overflowing", (1 << 31, 1 << 31), "f8", chunks=(8, 8))
        f.create_dataset("damaged", (100,), "f4", chunks=(100,), compression="gzip").id.write_direct_chunk((0,), b"not deflate")
    for name, options in ("small.h5", {}), ("small-latest.h5", dict(libver="latest", userblock_size=512)):
        with h5py.File(name, "w", **options) as f:
            f["x"] = np.arange(5.0)
    with netCDF4.Dataset("refusals.nc", "w") as f:
        f.createDimension("n", 2)
        variable(f, "text scale", "i2", ["n"], [1, 2], scale_factor="2")
        variable(f, "long", "i8", ["n"], [(1 << 53) + 1, -1], -1)


def variable(group, name, dtype, dimensions, values, fill=None, options=None, **attributes):
    v = group.createVariable(name, dtype, dimensions, fill_value=fill, **options or {})
    v.set_auto_maskandscale(False)
    v[...] = values
    v.setncatts(attributes)
    return v


def write_climate(name, kind):
    with netCDF4.Dataset(name, "w", format=kind) as f:
        for dimension, length in dict(time=None, level=3, lat=4, lon=5, ends=2).items():
            f.createDimension(dimension, length)
        variable(f, "time", "f8", ["time"], [0, 6, 18], units="hours since 2000-01-01")
        variable(f, "level", "i4", ["level"], [1000, 850, 200])
        variable(f, "lat", "f4", ["lat"], [30, 20, 10, 0], units="degrees_north", bounds="lat_bounds")
        variable(f, "lon", "f4", ["lon"], 100 + np.arange(5) / 10, units="degrees_east")
        variable(f, "lat_bounds", "f4", ["lat", "ends"], noise((4, 2), "f4"))
        variable(f, "area", "f8", ["lat", "lon"], noise((4, 5), "f8"))
        maps = ["time", "lat", "lon"]
        counts = np.arange(60).reshape(3, 4, 5)
        variable(f, "tas", "f4", maps, counts, 7, dict(zlib=True, chunksizes=(2, 3, 3)), units="K", coordinates="area")
        variable(f, "wind", "f8", ["time", "level", "lat", "lon"], np.arange(180).reshape(3, 3, 4, 5), missing_value=[3.0, 100.0])
        variable(f, "packed", "i2", maps, counts * 500, 1000, scale_factor=np.float32(0.013), add_offset=np.float32(273.15))
        variable(f, "packed finely", ">i2", maps, counts - 32767, options=dict(endian="big"), scale_factor=0.013, add_offset=273.15)
        variable(f, "unsigned", "i1", maps, counts - 30, -1, _Unsigned="true")
        variable(f, "masked", "i4", maps, counts + (1 << 30), 1 << 30)
        variable(f, "ranged", "f4", maps, counts, valid_range=[5.0, 50.0])
        variable(f, "packed in range", "i2", maps, counts, scale_factor=2.0, valid_min=np.int16(9), valid_max=np.float32(20.5))
        variable(f, "whole", "i4", maps, counts)
        f.createVariable("half written", "f4", ["lat", "lon"])[:2] = 1
        variable(f, "ends", "f4", ["lat"], [1, 2, 3, 4])
    expect(name)


def write_dimensions():
    """Writes a file for each way in which a dimension may be time, and for one that is not."""
    for name, dimension, length, attributes in [
        ("unlimited", "record", None, None), ("named", "T", 2, {}), ("axis", "n", 2, dict(axis="T")),
        ("since", "n", 2, dict(units="days since 1990-01-01")), ("timeless", "n", 2, {}),
    ]:
        with netCDF4.Dataset(name + ".nc", "w") as f:
            f.createDimension(dimension, length)
            f.createDimension("x", 3)
            if attributes is not None:
                variable(f, dimension, "i8", [dimension], [10, 20], **attributes)
            variable(f.createGroup("inner"), "u", "f4", [dimension, "x"], noise((2, 3), "f4")).setncattr_string("units", "m/s")
        expect(name + ".nc")
    with netCDF4.Dataset("behind.nc", "w") as f:
        f.createDimension("time", None)
        variable(f, "time", "f4", ["time"], [1])
        variable(f, "ahead", "f4", ["time"], [1, 2])
        variable(f, "behind", "f4", ["time"], [1])


def keep_writing(name, mode):
    """Holds a file open, as a simulation does, until the input ends."""
    with h5py.File(name, "w", libver="earliest" if mode == "plain" else "latest") as f:
        f.create_dataset("x", data=np.arange(5.0), maxshape=(None,))
        if mode == "swmr":
            f.swmr_mode = True
        f.flush()
        print("ready", flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    if len(sys.argv) == 3:
        keep_writing(*sys.argv[1:])
        sys.exit()
    os.chdir(sys.argv[1])
    write_types("types.h5")
    write_types("latest.h5", libver="latest")
    write_types("user-block.h5", userblock_size=512)
    write_random()
    write_links()
    write_refusals()
    write_climate("climate.nc", "NETCDF4")
    write_climate("classic-model.nc", "NETCDF4_CLASSIC")
    write_dimensions()
