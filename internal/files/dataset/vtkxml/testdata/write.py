"""Has VTK write XML files into a folder. Beside each goes NAME.json, with what VTK reads from it."""
import base64
import itertools
import json
import pathlib
import re
import sys

import numpy as np
from vtkmodules import vtkCommonCore as core, vtkCommonDataModel as model, vtkIOParallelXML as parallel, vtkIOXML as xml
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkFiltersSources import vtkSphereSource
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

SCALARS = dict(i1="char", u1="uchar", i2="short", u2="ushort", i4="int", u4="uint", i8="long", u8="ulong", f4="float", f8="double")
KINDS = dict(vti="ImageData", vtr="RectilinearGrid", vts="StructuredGrid", vtp="PolyData", vtu="UnstructuredGrid")
rng = np.random.default_rng(1)


def array(name, values):
    a = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    a.SetName(name)
    return a


def points(count):
    p = core.vtkPoints()
    p.SetData(array("where", rng.random((count, 3))))
    return p


def with_arrays(data):
    on_points, on_cells, count = data.GetPointData(), data.GetCellData(), data.GetNumberOfPoints()
    for code in SCALARS:
        if code[0] == "f":
            on_points.AddArray(array(code, rng.normal(size=count).astype(code)))
        else:
            on_points.AddArray(array(code, rng.integers(np.iinfo(code).min, np.iinfo(code).max, count, code)))
    velocity = array("velocity", rng.random((count, 3)))
    for i, name in enumerate(["vx", "vy", "vz"]):
        velocity.SetComponentName(i, name)
    velocity.GetRange(-1)  # The cached range is written as an InformationKey.
    on_points.SetVectors(velocity)
    on_cells.SetScalars(array("pressure", rng.random(data.GetNumberOfCells())))
    bits, words = core.vtkBitArray(), core.vtkStringArray()
    bits.SetName("bits")
    words.SetName("words")
    for i in range(count):
        bits.InsertNextValue(i % 3 == 0)
        words.InsertNextValue(f"word {i}")
    on_points.AddArray(words)
    on_points.AddArray(bits)
    data.GetFieldData().AddArray(array("TimeValue", [2.5]))
    data.GetFieldData().AddArray(array("table", rng.random((4, 2))))
    return data


def image(extent=(-2, 3, 1, 4, 5, 7)):
    data = model.vtkImageData()
    data.SetExtent(extent)
    data.SetOrigin(1, 2, 3)
    data.SetSpacing(0.5, 0.25, 2)
    data.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
    return with_arrays(data)


def rectilinear(extent=(0, 3, 0, 2, 0, 2), power=2):
    data = model.vtkRectilinearGrid()
    data.SetExtent(extent)
    for axis, setter in enumerate([data.SetXCoordinates, data.SetYCoordinates, data.SetZCoordinates]):
        setter(array("xyz"[axis], np.arange(extent[2 * axis], extent[2 * axis + 1] + 1.0) ** power + axis))
    return with_arrays(data)


def structured(extent=(1, 4, 0, 2, 0, 1)):
    data = model.vtkStructuredGrid()
    data.SetExtent(extent)
    data.SetPoints(points(int(np.prod(np.diff(extent)[::2] + 1))))
    return with_arrays(data)


def polydata(strips=True):
    data = model.vtkPolyData()
    data.SetPoints(points(19))
    for setter, least in [(data.SetVerts, 1), (data.SetLines, 2), (data.SetPolys, 3), (data.SetStrips, 4)]:
        cells = model.vtkCellArray()
        for size in range(least, least + rng.integers(1, 4)):
            cells.InsertNextCell(size, rng.permutation(19)[:size].tolist())
        if strips or least < 4:
            setter(cells)
    return with_arrays(data)


def unstructured(polyhedra=True):
    data = model.vtkUnstructuredGrid()
    data.SetPoints(points(21))
    data.Allocate()
    for kind, size in [(10, 4), (42, 4), (12, 8), (3, 2), (42, 4), (5, 3), (1, 1)]:
        ids = rng.permutation(21)[:size].tolist()
        if kind != 42:
            data.InsertNextCell(kind, size, ids)
        elif polyhedra:
            stream = core.vtkIdList()
            for n in [4] + [n for face in itertools.combinations(ids, 3) for n in (3, *face)]:
                stream.InsertNextId(n)
            data.InsertNextCell(kind, stream)
    return with_arrays(data)


def write(path, data, *settings):
    writer = getattr(xml, f"vtkXML{KINDS[path.suffix[1:]]}Writer")()
    writer.SetInputData(data)
    writer.SetFileName(str(path))
    writer.SetBlockSize(256)
    for setting in settings:
        getattr(writer, setting)()
    assert writer.Write()


def write_encodings(folder):
    modes = dict(inline=["SetDataModeToBinary"], raw=["EncodeAppendedDataOff"], base64=["EncodeAppendedDataOn"])
    for suffix, data in dict(vti=image(), vtr=rectilinear(), vts=structured(), vtp=polydata(), vtu=unstructured()).items():
        write(folder / f"ascii.{suffix}", data, "SetDataModeToAscii")
        words, orders = (["UInt32", "UInt64"], ["Little", "Big"]) if suffix == "vtu" else (["UInt32"], ["Little"])
        for mode, codec, word, order in itertools.product(modes, ["None", "ZLib", "LZ4", "LZMA"], words, orders):
            settings = [f"SetCompressorTypeTo{codec}", f"SetHeaderTypeTo{word}", f"SetByteOrderTo{order}Endian"]
            write(folder / f"{mode}-{codec}-{word}-{order}.{suffix}", data, *modes[mode], *settings)
    write(folder / "flat.vti", image((0, 4, 2, 2, 0, 3)))
    write(folder / "even.vtr", rectilinear(power=1))


def write_parallel(path, pieces, whole=None):
    """Lists pieces under the declarations of the first one's arrays, but for the strings and bits that VTK cannot join."""
    kind, entries = "P" + KINDS[path.suffix[2:]], ""
    for i, data in enumerate(pieces):
        for name in ["words", "bits"]:
            data.GetPointData().RemoveArray(name)
        piece = path.with_name(f"{path.stem}-{i}.{path.suffix[2:]}")
        write(piece, data)
        extent = f'Extent="{" ".join(map(str, data.GetExtent()))}"' if whole else ""
        entries += f'<Piece {extent} Source="{piece.name}"/>'
    head = piece.read_text().split("<AppendedData")[0]
    declared = "".join(m[0] for m in re.finditer(r"<(PointData|CellData|Points|Coordinates)\b.*?</\1>", head, re.S))
    declared = re.sub(r"<(/?)(PointData|CellData|Points|Coordinates|DataArray)", r"<\1P\2", declared)
    geometry = f'WholeExtent="{whole}" Origin="1 2 3" Spacing="0.5 0.25 2" Direction="1 0 0 0 1 0 0 0 1"' if whole else ""
    path.write_text(f'<VTKFile type="{kind}" version="0.1"><{kind} {geometry}>{declared}{entries}</{kind}></VTKFile>')


def cropped(whole, extent):
    piece = whole.NewInstance()
    piece.DeepCopy(whole)
    for name in ["words", "bits", "i8", "u8"]:
        piece.GetPointData().RemoveArray(name)
    piece.Crop(extent)
    return piece


def write_pieces(folder):
    # VTK 9.1 misplaces the cell data of strips when it joins the files of a .pvtp.
    write_parallel(folder / "parts.pvtp", [polydata(strips=False) for _ in range(3)])
    write_parallel(folder / "parts.pvtu", [unstructured(polyhedra=i == 0) for i in range(3)])
    extents = [(2, 5, 0, 3, 1, 2), (0, 2, 0, 1, 1, 2), (0, 3, 1, 3, 1, 2)]
    for suffix, make in dict(pvti=image, pvtr=rectilinear, pvts=structured).items():
        whole = make((0, 5, 0, 3, 1, 2))
        write_parallel(folder / f"parts.{suffix}", [cropped(whole, e) for e in extents], "0 5 0 3 1 2")
    wavelet = vtkRTAnalyticSource()
    wavelet.SetWholeExtent(-3, 4, -2, 2, 0, 5)
    for name, source, writer in [("pieces.vtp", vtkSphereSource(), xml.vtkXMLPolyDataWriter()),
                                 ("pieces.vti", wavelet, xml.vtkXMLImageDataWriter()),
                                 ("sphere.pvtp", vtkSphereSource(), parallel.vtkXMLPPolyDataWriter())]:
        writer.SetInputConnection(source.GetOutputPort())
        writer.SetFileName(str(folder / name))
        writer.SetNumberOfPieces(3)
        if name.endswith(".pvtp"):
            writer.SetEndPiece(2)
        assert writer.Write()


def describe_array(a, place=0, active=False):
    if a.IsA("vtkBitArray"):
        values = np.array([a.GetValue(i) for i in range(a.GetNumberOfValues())], "u1")
    else:
        values = vtk_to_numpy(a)
    names = [a.GetComponentName(i) for i in range(a.GetNumberOfComponents())]
    return dict(Name=a.GetName(), Place=place, Active=active, Scalar=SCALARS[values.dtype.str[1:]], Components=len(names),
                ComponentNames=names if all(names) else None, Bytes=base64.b64encode(values.tobytes()).decode())


def describe(path):
    reader = getattr(xml, "vtkXML%sReader" % re.search(rb'<VTKFile[^>]*\stype="(\w+)"', path.read_bytes())[1].decode())()
    reader.SetFileName(str(path))
    reader.Update()
    data, arrays, cells, ids = reader.GetOutput(), [], [], core.vtkIdList()
    for place, section in enumerate([data.GetFieldData(), data.GetPointData(), data.GetCellData()]):
        active = place and (section.GetScalars() or section.GetVectors())
        found = [section.GetArray(i) for i in range(section.GetNumberOfArrays())]
        arrays += [describe_array(a, place, a is active) for a in found if a and a.GetNumberOfTuples()]
    facts = dict(Arrays=arrays, Cells=cells)
    if hasattr(data, "GetExtent"):
        facts["Size"] = (np.diff(data.GetExtent())[::2] + 1).tolist()
        facts["LastPoint"] = data.GetPoint(data.GetNumberOfPoints() - 1)
    else:
        for i in range(data.GetNumberOfCells()):
            (data.GetFaceStream if data.GetCellType(i) == 42 else data.GetCellPoints)(i, ids)
            cells.append([data.GetCellType(i)] + [ids.GetId(n) for n in range(ids.GetNumberOfIds())])
    if data.IsA("vtkPointSet") and data.GetNumberOfPoints():
        facts["Points"] = describe_array(data.GetPoints().GetData())
    path.with_name(path.name + ".json").write_text(json.dumps(facts))


if __name__ == "__main__":
    out = pathlib.Path(sys.argv[1])
    write_encodings(out)
    write_pieces(out)
    for file in sorted(out.iterdir()):
        describe(file)
