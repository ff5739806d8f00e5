"""Has other programs write one grid, one mesh and some atoms into the current folder.

The grid is 4 x 3 x 2 with the spacing (0.5, 2, 3). Its first value lies at (10, 20, 30), and cell (i, j, k) holds i + 10 j + 100 k.
"""
import subprocess

import h5py
import netCDF4
import nibabel
import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import VTK_HEXAHEDRON, vtkImageData, vtkPolyData, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import vtkContourFilter
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkIOGeometry import vtkOBJWriter
from vtkmodules.vtkIOImage import vtkMetaImageWriter
from vtkmodules.vtkIOLegacy import vtkDataSetWriter
from vtkmodules.vtkIOXML import vtkXMLDataSetWriter

k, j, i = np.indices((2, 3, 4))
values = (i + 10 * j + 100 * k).astype("f4")
origin, spacing = (10, 20, 30), (0.5, 2, 3)


def named(name, array):
    made = numpy_to_vtk(array, deep=True)
    made.SetName(name)
    return made


def write(writer, data, path):
    writer.SetInputData(data)
    writer.SetFileName(path)
    writer.Write()


image = vtkImageData()
image.SetDimensions(4, 3, 2)
image.SetOrigin(origin)
image.SetSpacing(spacing)
image.GetPointData().SetScalars(named("u", values.ravel()))
write(vtkMetaImageWriter(), image, "grid.mhd")
image.GetPointData().AddArray(named("flow", np.stack([i, j, k], axis=-1).reshape(-1, 3).astype("f8")))
write(vtkXMLDataSetWriter(), image, "grid.vti")
write(vtkDataSetWriter(), image, "grid.vtk")

affine = np.diag(spacing + (1,))
affine[:3, 3] = origin
nibabel.save(nibabel.Nifti1Image(values.T, affine), "grid.nii.gz")
# This file has y first, and x descending.
turned = np.array([[0, -0.5, 0, 11.5], [2, 0, 0, 20], [0, 0, 3, 30], [0, 0, 0, 1]])
nibabel.save(nibabel.Nifti1Image(values.T[::-1].transpose(1, 0, 2), turned), "turned.nii")

values.tofile("grid.raw")
subprocess.run(
    "teem-unu make -i grid.raw -t float -s 4 3 2 -e raw -en little -spc 3 -orig '(10,20,30)' -dirs '(0.5,0,0) (0,2,0) (0,0,3)'"
    " | teem-unu save -f nrrd -e gzip -o grid.nrrd", shell=True, check=True)

with netCDF4.Dataset("grid.nc", "w") as f:
    f.createDimension("time", None)
    f.createVariable("time", "f8", "time")[:] = [0.25, 1.5]
    for axis, name in enumerate("xyz"):
        f.createDimension(name, values.shape[2 - axis])
        f.createVariable(name, "f8", name)[:] = origin[axis] + spacing[axis] * np.arange(values.shape[2 - axis])
    f.createVariable("u", "f4", ("time", "z", "y", "x"), zlib=True)[:] = [values, -values]

# The levels are uneven, and they and the latitudes descend.
with netCDF4.Dataset("levels.nc", "w") as f:
    for name, coordinates in ("lon", [10, 10.5, 11, 11.5]), ("lat", [24, 22.05, 20]), ("level", [1000, 850, 200]):
        f.createDimension(name, len(coordinates))
        f.createVariable(name, "f8", name)[:] = coordinates
    for name in "uv":
        f.createVariable(name, "f4", ("level", "lat", "lon"))[:] = np.concatenate([values, values[:1] + 200])[::-1, ::-1]

with h5py.File("arrays.h5", "w") as f:
    f["fields/u"], f["fields/other"] = values, -values
np.savez("lists.npz", m=[5, 6, 7], z=[0.5, 1, 2], y=[1, 0, 0], x=np.float32([0, 0, 3]))
np.savez_compressed("arrays.npz", u=values, other=-values)

# Two unit cubes lie side by side along x. Each point holds its x, and the cells hold 5 and 7.
corners = np.array([(x, y, z) for z in range(2) for y in range(2) for x in range(3)], "f8")
points = vtkPoints()
points.SetData(named("points", corners))
cubes = vtkUnstructuredGrid()
cubes.SetPoints(points)
for first in range(2):
    cubes.InsertNextCell(VTK_HEXAHEDRON, 8, [first + c for c in (0, 1, 4, 3, 6, 7, 10, 9)])
cubes.GetPointData().AddArray(named("along", corners[:, 0].copy()))
cubes.GetCellData().AddArray(named("stress", np.array([5.0, 7.0])))
write(vtkXMLDataSetWriter(), cubes, "cubes.vtu")
write(vtkDataSetWriter(), cubes, "cubes.vtk")
outside = vtkDataSetSurfaceFilter()
outside.SetInputData(cubes)
outside.Update()
write(vtkXMLDataSetWriter(), outside.GetOutput(), "cubes.vtp")
write(vtkOBJWriter(), outside.GetOutput(), "cubes.obj")

# A plane at x = step - 0.5 cuts the cubes. It misses them in the first file and the last, which so have no points and no arrays.
for step in range(4):
    cut = vtkContourFilter()
    cut.SetInputData(cubes)
    cut.SetInputArrayToProcess(0, 0, 0, 0, "along")
    cut.SetValue(0, step - 0.5)
    cut.Update()
    shown = cut.GetOutput() if cut.GetOutput().GetNumberOfPoints() else vtkPolyData()
    write(vtkXMLDataSetWriter(), shown, f"cut{step}.vtp")
    write(vtkDataSetWriter(), shown, f"cut{step}.vtk")
