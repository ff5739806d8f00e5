"""Have VTK write legacy files into a folder, each with the facts that it reads back."""

import itertools
import sys

import numpy as np
from vtkmodules import vtkCommonCore as core
from vtkmodules import vtkCommonDataModel as model
from vtkmodules import vtkIOLegacy as legacy
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkFiltersSources import vtkCellTypeSource

from facts import write_facts

random = np.random.default_rng(1)


def array(name, values):
    made = numpy_to_vtk(values, deep=True)
    made.SetName(name)
    return made


def points_of(values):
    points = core.vtkPoints()
    points.SetData(array("points", values))
    return points


def add_attributes(group, count):
    scalars = array("two parts", random.normal(size=(count, 2)))
    scalars.SetComponentName(0, "real part")
    scalars.SetComponentName(1, "imaginary")
    scalars.GetRange(-1)  # This adds to its METADATA.
    table = core.vtkLookupTable()
    table.SetNumberOfColors(3)
    table.Build()
    scalars.SetLookupTable(table)
    group.SetScalars(scalars)
    group.SetVectors(array("velocity", random.normal(size=(count, 3)).astype("f4")))
    group.SetNormals(array("n", random.normal(size=(count, 3)).astype("f4")))
    group.SetTCoords(array("uv", random.random((count, 2))))
    group.SetTensors(array("stress", random.random((count, 6 if count % 2 else 9))))
    group.SetGlobalIds(array("global", np.arange(count, dtype="i4")))
    for code in "i1 u1 i2 u2 i4 u4 i8 u8".split():
        limits = np.iinfo(code)
        group.AddArray(array(code, random.integers(limits.min, limits.max, count, code)))
    for made, value in [
        (core.vtkStringArray(), lambda i: "a b" * (i % 3) * 15),
        (core.vtkBitArray(), lambda i: int(i % 3 == 0)),
        (core.vtkVariantArray(), core.vtkVariant),
        (core.vtkIdTypeArray(), lambda i: 7 * i),
    ]:
        made.SetName(made.GetClassName()[3:])
        for i in range(count):
            made.InsertNextValue(value(i))
        group.AddArray(made)


def with_attributes(data):
    add_attributes(data.GetPointData(), data.GetNumberOfPoints())
    add_attributes(data.GetCellData(), data.GetNumberOfCells())
    data.GetFieldData().AddArray(array("TIME", np.array([2.5])))
    return data


def image(*extent):
    data = model.vtkImageData()
    data.SetExtent(extent)
    data.SetOrigin(1, -2, 3)
    data.SetSpacing(0.5, 2, -4)
    return data


def colours():
    data = image(0, 15, 0, 15, 0, 0)
    data.GetPointData().SetScalars(array("rgb", np.arange(768).astype("u1").reshape(-1, 3)))
    return data


def rectilinear(*axes):
    data = model.vtkRectilinearGrid()
    data.SetDimensions([len(axis) for axis in axes])
    for letter, axis in zip("XYZ", axes):
        getattr(data, f"Set{letter}Coordinates")(array(letter, np.array(axis, "f8")))
    return data


def structured(*size):
    data = model.vtkStructuredGrid()
    data.SetDimensions(size)
    nodes = np.indices(size[::-1]).reshape(3, -1)[::-1].T
    data.SetPoints(points_of(nodes + 0.2 * random.random(nodes.shape)))
    return data


def polydata():
    data = model.vtkPolyData()
    data.SetPoints(points_of(random.random((9, 3)).astype("f4")))
    for kind, lengths in [("Verts", [1, 3]), ("Lines", [2, 5]), ("Polys", [3, 4, 6]), ("Strips", [3, 6])]:
        cells = model.vtkCellArray()
        for length in lengths:
            cells.InsertNextCell(length, random.permutation(9)[:length].tolist())
        getattr(data, f"Set{kind}")(cells)
    return data


def block_of(kind):
    source = vtkCellTypeSource()
    source.SetCellType(kind)
    source.SetBlocksDimensions(3, 2, 3)
    source.SetOutputPrecision(1)
    source.Update()
    return source.GetOutput()


def one_cell(kind):
    cell = model.vtkGenericCell()
    cell.SetCellType(kind)
    count = cell.GetNumberOfPoints()
    nodes = np.array(cell.GetParametricCoords()).reshape(count, 3)
    data = model.vtkUnstructuredGrid()
    data.SetPoints(points_of(nodes * [2, 3, 5] + 1))
    data.InsertNextCell(kind, count, range(count))
    return data


def as_polyhedra(mesh):
    """Turn every other cell into a polyhedron."""
    data = model.vtkUnstructuredGrid()
    data.SetPoints(mesh.GetPoints())
    for number in range(mesh.GetNumberOfCells()):
        cell = mesh.GetCell(number)
        if number % 2:
            data.InsertNextCell(cell.GetCellType(), cell.GetPointIds())
            continue
        stream = core.vtkIdList()
        stream.InsertNextId(cell.GetNumberOfFaces())
        for i in range(cell.GetNumberOfFaces()):
            face = cell.GetFace(i)
            stream.InsertNextId(face.GetNumberOfPoints())
            for corner in range(face.GetNumberOfPoints()):
                stream.InsertNextId(face.GetPointId(corner))
        data.InsertNextCell(model.VTK_POLYHEDRON, stream)
    return data


def field():
    data = model.vtkDataObject()
    data.GetFieldData().AddArray(array("a", random.random((5, 4))))
    data.GetFieldData().AddArray(array("b", np.arange(3, dtype="i2")))
    return data


def write(name, data, writer, forms, volume=None):
    for form, version in forms:
        path = f"{sys.argv[1]}/{name}-{form}-{version}.vtk"
        writer.SetInputData(data)
        writer.SetFileName(path)
        getattr(writer, f"SetFileTypeTo{form}")()
        if version:
            writer.SetFileVersion(version)
        writer.Write()
        write_facts(path, volume)


def main():
    forms = list(itertools.product(["ASCII", "Binary"], [42, 51]))
    extents = legacy.vtkStructuredPointsWriter()
    extents.WriteExtentOn()
    mesh_writer = legacy.vtkUnstructuredGridWriter()
    for name, data, writer in [
        ("image", image(0, 3, 0, 2, 0, 4), legacy.vtkStructuredPointsWriter()),
        ("extent", image(2, 4, -1, 1, 5, 5), extents),
        ("even", rectilinear([0, 1, 2], [4, 3], [1, 1.5, 2]), legacy.vtkRectilinearGridWriter()),
        ("uneven", rectilinear([0, 1, 3], [3, 4], [1, 2, 4, 8]), legacy.vtkRectilinearGridWriter()),
        ("structured", structured(4, 3, 5), legacy.vtkStructuredGridWriter()),
        ("sheet", structured(4, 3, 1), legacy.vtkStructuredGridWriter()),
        ("curve", structured(1, 5, 1), legacy.vtkStructuredGridWriter()),
        ("polydata", polydata(), legacy.vtkPolyDataWriter()),
        ("polyhedra", as_polyhedra(block_of(model.VTK_HEXAHEDRON)), mesh_writer),
    ]:
        write(name, with_attributes(data), writer, forms)
    write("colours", colours(), legacy.vtkStructuredPointsWriter(), forms)
    write("field", field(), legacy.vtkDataObjectWriter(), [("ASCII", 0), ("Binary", 0)])
    for kind in [3, 5, 9, 10, 12, 13, 14, *range(21, 28), 35, *range(68, 74), *range(75, 81)]:
        write(f"block{kind}", block_of(kind), mesh_writer, forms[3:])
    for kind in [15, 16]:  # VTK 9.1 turns the base of these prisms inwards.
        write(f"block{kind}", block_of(kind), mesh_writer, forms[3:], volume=3 * 2 * 3)
    for kind in [8, 11, *range(28, 35)]:
        write(f"cell{kind}", one_cell(kind), mesh_writer, forms[3:])


main()
