"""Holds the files of TestNumPyReadsSavedStructs to what the kernel make of structs.cl writes."""

import numpy as np
from numpy.testing import assert_array_equal as same

i = np.arange(50)
key = i * 37 % 50

cars = np.load("cars.npy")
assert cars.shape == (50,)
assert cars.dtype.names == ("tag", "pos", "mass", "engine", "wheels", "vel", "history", "odometer", "state", "sold", "price", "code")
assert [cars[name].dtype.str for name in ("tag", "pos", "odometer", "state", "sold")] == ["|i1", "<f4", "<i8", "<i4", "|u1"]
same(cars["tag"], -i)
same(cars["pos"], np.stack([i, 2 * i, -0.5 * i], axis=1))
same(cars["mass"], key + 0.25)
same(cars["engine"]["id"], 4000000000 + i)
same(cars["engine"]["gear"], -1 - i % 5)
same(cars["wheels"]["teeth"], 10 * i[:, None] + [0, 1])
same(cars["wheels"]["angle"], 0.5 * i[:, None] - [0, 1])
same(cars["vel"], i[:, None] + [0, 100, 200])
same(cars["history"], 1000 * i[:, None, None] + np.arange(6).reshape(3, 2))
same(cars["odometer"], 2**60 + i)
same(cars["state"], i % 2)
same(cars["sold"], i % 3 == 0)
same(cars["code"], 0xFFFFFFFF)

tight = np.load("tight.npy")
assert tight.shape == (5, 10)
same(tight["flag"].ravel(), i)
same(tight["weight"].ravel(), 1.5 * i)
same(tight["count"].ravel(), 300 * i)
same(tight["at"].reshape(50, 2), np.stack([i, -i], axis=1))
same(np.load("roomy.npy")["key"], key)

for name in ("pos", "vel", "engine", "wheels", "history"):
    part = np.load(name + ".npy")
    assert part.dtype == cars[name].dtype and part.shape == cars[name].shape, name
    same(part, cars[name])
same(np.load("angle.npy"), cars["wheels"]["angle"][:, 1])

with open("cars.csv") as file:
    names = file.readline().strip().split(",")
    table = dict(zip(names, np.loadtxt(file, delimiter=",").T))
assert len(names) == 25, names
same(table["cars.pos_z"], cars["pos"][:, 2])
same(table["cars.engine.gear"], cars["engine"]["gear"])
same(table["cars.wheels[1].teeth"], cars["wheels"]["teeth"][:, 1])
same(table["cars.history[2]_y"], cars["history"][:, 2, 1])

from vtkmodules.util.numpy_support import vtk_to_numpy  # noqa: E402
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader  # noqa: E402

reader = vtkXMLPolyDataReader()
reader.SetFileName("cars.vtp")
reader.Update()
cloud = reader.GetOutput()
same(vtk_to_numpy(cloud.GetPoints().GetData()), cars["vel"])
same(vtk_to_numpy(cloud.GetPointData().GetArray("cars.wheels[0].angle")), cars["wheels"]["angle"][:, 0])
