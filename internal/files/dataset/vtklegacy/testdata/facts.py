"""Say what VTK finds in legacy files: facts.py FILE... writes FILE.json for each."""

import base64
import json
import sys

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkFiltersCore import vtkAppendFilter, vtkIdFilter
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkIOLegacy import vtkDataObjectReader, vtkDataSetReader

SCALARS = {
    "i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int",
    "u4": "uint", "i8": "long", "u8": "ulong", "f4": "float", "f8": "double",
}


def array_facts(array, place):
    if array.IsA("vtkBitArray"):
        count = array.GetNumberOfValues()
        values = np.array([array.GetValue(i) for i in range(count)], "u1")
    else:
        values = vtk_to_numpy(array)
    if array.IsA("vtkIdTypeArray"):
        values = values.astype("i4")  # The file has 32 bits.
    return {
        "Name": array.GetName(),
        "Place": place,
        "Scalar": SCALARS[values.dtype.str[1:]],
        "Components": array.GetNumberOfComponents(),
        "Bytes": base64.b64encode(values.tobytes()).decode(),
    }


def surface_facts(data):
    """Measure the surface, also with each cell's number as a weight."""
    # The filter loses the numbers of a grid of one dimension unless it is unstructured.
    unstructured = vtkAppendFilter()
    unstructured.AddInputData(data)
    numbered = vtkIdFilter()
    numbered.SetInputConnection(unstructured.GetOutputPort())
    numbered.SetCellIdsArrayName("number")
    surface = vtkDataSetSurfaceFilter()
    surface.SetInputConnection(numbered.GetOutputPort())
    surface.Update()
    mesh = surface.GetOutput()
    facts = dict.fromkeys(["Area", "Volume", "Length", "Weighted"], 0.0)
    if mesh.GetNumberOfCells() == 0:
        return facts
    points = vtk_to_numpy(mesh.GetPoints().GetData()).astype("f8")
    numbers = vtk_to_numpy(mesh.GetCellData().GetArray("number"))
    ids = vtkIdList()
    for cell, number in enumerate(numbers):
        mesh.GetCellPoints(cell, ids)
        p = points[[ids.GetId(i) for i in range(ids.GetNumberOfIds())]]
        kind = mesh.GetCellType(cell)
        polygons = [p] if kind in (5, 7, 9) else []
        if kind == 6:
            polygons = [p[[i + i % 2, i + 1 - i % 2, i + 2]] for i in range(len(p) - 2)]
        if kind in (3, 4):
            length = np.linalg.norm(np.diff(p, axis=0), axis=1).sum()
            facts["Length"] += length
            facts["Weighted"] += number * length
        for q in polygons:
            normal = np.cross(q[1:-1] - q[0], q[2:] - q[0]).sum(axis=0) / 2
            facts["Area"] += np.linalg.norm(normal)
            facts["Weighted"] += number * np.linalg.norm(normal)
            facts["Volume"] += normal @ q.mean(axis=0) / 3
    return facts


def read(reader, path):
    reader.SetFileName(path)
    for kind in "Scalars Vectors Normals Tensors ColorScalars TCoords Fields".split():
        getattr(reader, f"ReadAll{kind}On")()
    reader.Update()
    return reader.GetOutput()


def write_facts(path, volume=None):
    with open(path, "rb") as file:
        is_dataset = b"DATASET " in file.read(600).upper()
    data = read(vtkDataSetReader() if is_dataset else vtkDataObjectReader(), path)
    groups = [data.GetFieldData()]
    facts = {}
    if is_dataset:
        groups += [data.GetPointData(), data.GetCellData()]
        if data.IsA("vtkPointSet"):
            points = vtk_to_numpy(data.GetPoints().GetData()).astype("f8")
        else:
            points = np.array([data.GetPoint(i) for i in range(data.GetNumberOfPoints())])
        facts["Points"] = base64.b64encode(points.tobytes()).decode()
        if not data.IsA("vtkImageData"):
            facts["Surface"] = surface_facts(data)
        if volume:
            facts["Surface"]["Volume"] = volume
    facts["Arrays"] = [
        array_facts(group.GetArray(i), place)
        for place, group in enumerate(groups)
        for i in range(group.GetNumberOfArrays())
        if group.GetArray(i)
    ]
    with open(path + ".json", "w") as file:
        json.dump(facts, file)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        write_facts(name)
