"""`make` writes the files of meshes.toml. `check` and `archive` read what Tandem saved of them."""
import os
import sys
import zipfile

import numpy as np
from numpy.testing import assert_allclose as near, assert_array_equal as equal

random = np.random.default_rng(7)
pos = random.normal(size=(3000, 4)).astype("f4")
corners = random.integers(-20, 3020, (9000, 3), "i4")
heat = random.normal(size=3000).astype("f4")
layers = random.normal(size=(2, 9000)).astype("f2")
sheet = np.stack(np.meshgrid(np.arange(4), np.arange(3)), -1).astype("f4")
sheet[2, 3, 0] = np.nan
soup = random.normal(size=(10, 3)).astype("f4")
FAR = """ply
format ascii 1.0
element vertex 4
property double x
property double y
property double z
element face 1
property list uchar int vertex_indices
end_header
500000 0 0
500002 0 0
500002 3 0
500000 3 0
4 0 1 2 3
"""


def make():
    os.mkdir("in")
    arrays = dict(pos=pos, corners=corners.ravel(), heat=heat, tag=np.arange(9000), layers=layers, sheet=sheet, soup=soup)
    for name, values in arrays.items():
        np.save(f"in/{name}", values)
    with open("in/far.ply", "w") as file:
        file.write(FAR)


def archive():
    names = ["nodes", "nodes.pos", "far", "layers", "corners"]
    for step in range(3):
        assert np.load(f"a{step}.npz").files == names
    with zipfile.ZipFile("a2.npz") as members:
        for name in names:
            assert members.getinfo(name + ".npy").compress_type == zipfile.ZIP_STORED
            assert members.read(name + ".npy") == open(name + ".npy", "rb").read(), name
    arrays = np.load("a2.npz")
    equal(arrays["nodes"]["mass"], range(4))
    equal(arrays["far"][:, 0], [500000, 500002, 500002, 500000])
    equal(arrays["layers"], layers)


def check():
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkFiltersCore import vtkMassProperties
    from vtkmodules.vtkIOPLY import vtkPLYReader
    from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

    def read(path):
        reader = vtkPLYReader() if path.endswith("ply") else vtkXMLPolyDataReader()
        reader.SetFileName(path)
        reader.Update()
        assert reader.GetErrorCode() == 0, path
        return reader.GetOutput()

    def mesh(path, points, triangles, area=None):
        data = read(path)
        equal(vtk_to_numpy(data.GetPoints().GetData()), points, path)
        assert (data.GetNumberOfVerts(), data.GetNumberOfPolys()) == (0, len(triangles)), path
        equal(vtk_to_numpy(data.GetPolys().GetData()).reshape(-1, 4), np.insert(np.reshape(triangles, (-1, 3)), 0, 3, 1), path)
        if area:
            measure = vtkMassProperties()
            measure.SetInputData(data)
            near(measure.GetSurfaceArea(), area, 1e-6, err_msg=path)
        return data

    kept = np.flatnonzero(((corners >= 0) & (corners < 3000)).all(1)[:8500])
    assert 8000 < len(kept) < 8400
    a, b, c = pos[corners[kept].T, :3].astype("f8")
    area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    cut = [t for i in (0, 1, 2, 4, 5, 6) for t in ([i, i + 1, i + 4], [i + 4, i + 1, i + 5])]
    for kind in ".vtp", ".ply":
        mesh("layer" + kind, pos[:, :3], corners[kept], area)
        mesh("borrowed" + kind, pos[:, :3], corners[kept], area)
        mesh("named" + kind, pos[:, :3], [[2, 1, 0], [5, 6, 7]])
        mesh("sheet" + kind, np.c_[sheet.reshape(-1, 2), np.zeros(12)], cut[:-1], 5.5)
        mesh("far" + kind, np.loadtxt(FAR.splitlines()[9:13]), [[0, 1, 2], [0, 2, 3]], 6)
        mesh("structs" + kind, [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]], [[0, 1, 2], [3, 2, 1]], 1)
        for step, count in enumerate([0, 2, 3]):
            mesh(f"soup{step}{kind}", soup, np.arange(3 * count).reshape(-1, 3))
        assert read("dots" + kind).GetNumberOfPolys() == 0
    assert read("dots.vtp").GetNumberOfVerts() == 3000

    data = mesh("cells.vtp", pos[:, :3], corners[kept])
    equal(vtk_to_numpy(data.GetPointData().GetArray("heat")), heat)
    for name, values in {"tag": kept, "layers_1": layers[1, kept], "paint": [[1, 2, 3]] * len(kept)}.items():
        equal(vtk_to_numpy(data.GetCellData().GetArray(name)), values)


{"make": make, "check": check, "archive": archive}[sys.argv[1]]()
