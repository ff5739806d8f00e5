"""`make` writes random arrays for fields.toml. `check` reads what Tandem saved of them."""
import sys
import xml.etree.ElementTree as xml

import numpy as np
from numpy.testing import assert_array_equal as equal

random = np.random.default_rng(6)
given = {
    name: (random.normal(size=shape) * 10.0 ** random.integers(-3, 3, shape)).astype(kind) if kind[0] == "f"
    else random.integers(np.iinfo(kind).min, np.iinfo(kind).max, shape, kind)
    for name, kind, shape in [
        ("pos", "f4", (5000, 4)), ("flat", "f8", (5000, 2)), ("vel", "f2", (5000, 3)), ("color", "u1", (5000, 4)),
        ("id", "u8", (5000,)), ("u", "f4", (3, 5)), ("cube", "i2", (2, 3, 4, 3)), ("f", "f4", (2, 2, 3, 4)),
    ]
}
given["u"][0, :3] = np.nan, np.inf, -np.inf
if sys.argv[1] == "make":
    for name, values in given.items():
        np.save(name, values)
    sys.exit()

from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLPolyDataReader


def read(path):
    reader = {"vti": vtkXMLImageDataReader, "vtp": vtkXMLPolyDataReader, "ply": vtkPLYReader}[path[-3:]]()
    reader.SetFileName(path)
    reader.Update()
    assert reader.GetErrorCode() == 0, path
    return reader.GetOutput()


def array(data, name):
    return vtk_to_numpy(data.GetPointData().GetArray(name))


def points(data):
    return vtk_to_numpy(data.GetPoints().GetData())


for name, values in given.items():
    for saved in np.load(f"out/{name}.npy"), np.load("out/all.npz")[name]:
        assert saved.dtype == values.dtype, name
        equal(saved, values)

cloud = read("out/cloud.vtp")
equal(points(cloud), given["pos"][:, :3])
equal(array(cloud, "pos_w"), given["pos"][:, 3])
for name in "vel", "color", "id":
    equal(array(cloud, name), given[name])
assert array(cloud, "id").dtype == np.uint64 and cloud.GetPointData().GetVectors().GetName() == "vel"
assert cloud.GetNumberOfVerts() == 5000 and [cloud.GetCell(i).GetPointId(0) for i in (0, 4096, 4999)] == [0, 4096, 4999]
equal(points(read("out/flat.vtp")), np.c_[given["flat"], np.zeros(5000)])

cloud = read("out/cloud.ply")
equal(points(cloud), given["pos"][:, :3])
equal(array(cloud, "RGBA"), given["color"])
header, body = open("out/cloud.ply", "rb").read().split(b"end_header\n", 1)
kinds = {"float": "<f4", "uchar": "u1"}
table = np.frombuffer(body, [(w[2], kinds[w[1]]) for w in map(str.split, header.decode().splitlines()) if w[0] == "property"])
equal(table["w"], given["pos"][:, 3])
equal(table["vel_z"], given["vel"][:, 2])

grid = read("out/grid.vti")
assert (grid.GetDimensions(), grid.GetSpacing(), grid.GetOrigin()) == ((4, 3, 2), (0.5, 2, 0.5), (-0.75, 1, 10.25))
equal(array(grid, "cube")[grid.FindPoint(0.75, 3, 10.25)], given["cube"][0, 1, 3])
equal(array(grid, "cube"), given["cube"].reshape(-1, 3))
equal(array(grid, "f_1"), given["f"][1].ravel())
grid = read("out/u.vti")
assert (grid.GetDimensions(), grid.GetOrigin()) == ((5, 3, 1), (0.5, 0.5, 0))
equal(vtk_to_numpy(grid.GetPointData().GetScalars()), given["u"].ravel())

equal(np.loadtxt("out/u.csv", "f4", delimiter=","), given["u"])
table = np.genfromtxt("out/cloud.csv", delimiter=",", names=True, dtype="f4," * 4 + "f8," * 2 + "f2," * 3 + "u8")
for name in "pos", "flat", "vel":
    for i in range(given[name].shape[1]):
        equal(table[f"{name}_{'xyzw'[i]}"], given[name][:, i])
equal(table["id"], given["id"])
table = np.genfromtxt("out/grid.csv", delimiter=",", names=True)
i, j, k = (table[axis].astype(int) for axis in "ijk")
assert len(set(zip(i, j, k))) == 24
equal(table["cube_y"], given["cube"][k, j, i, 1])
equal(table["f_1"].astype("f4"), given["f"][1, k, j, i])

# Steps 0 to 5 and then, resumed, 5 to 9.
for index in "out/a&<b>\"'é.pvd", "out/clock.pvd":
    entries = xml.parse(index).findall("Collection/DataSet")
    assert [float(e.get("timestep")) for e in entries] == [0, 0.5, 1, 1.5, 2], index
    for n, entry in enumerate(entries):
        data = read("out/" + entry.get("file"))
        assert data.GetFieldData().GetArray("TimeValue").GetValue(0) == n / 2
        if entry.get("file").endswith("vti"):
            equal(vtk_to_numpy(data.GetPointData().GetVectors()), np.tile([2 * n, 2 * n, 0], (4, 1)))
        equal(array(data, "clock") if entry.get("file").endswith("vti") else points(data)[:, :2], np.full((4, 2), 2 * n))
