"""Write volumes with Teem, VTK and NiBabel into a folder, with what each one holds in expected.json."""
import json
import os
import subprocess
import sys

import nibabel
import numpy as np
from vtkmodules.util import numpy_support
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOImage import vtkMetaImageWriter

TYPES = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint", "i8": "long", "u8": "ulong",
         "f4": "float", "f8": "double"}
OBLIQUE = [[0, 2, 0], [-0.6, 0, 0.8], [2.4, 0, 1.8]]
expected = {}


def ramp(shape, dtype):
    """Values that differ from their neighbours, and are negative or fractional where the type allows."""
    n = np.arange(np.prod(shape)).reshape(shape) * 7 % 127
    return {"u": n, "i": n - 60, "f": n / 4 - 9}[np.dtype(dtype).kind].astype(dtype)


def expect(name, frames, origin=(0, 0, 0), steps=np.eye(3), **more):
    """The axes of frames are the frame, those of space, and the component."""
    expected[name] = dict(
        Scalar=TYPES[frames.dtype.str[1:]], Shape=frames.shape[1:-1], Components=frames.shape[-1],
        Frames=[frame.astype(float).ravel().tolist() for frame in frames],
        Origin=np.array(origin, float).tolist(), Steps=np.array(steps, float).tolist(), **more)


def unu(*args):
    subprocess.run(["teem-unu", *map(str, args)], check=True)


def nrrd(name, values, *fields, encoding="raw", endian="little"):
    if encoding == "ascii":  # Asked for the other byte order, unu would print the swapped values.
        endian = sys.byteorder
    values.tofile("input.raw")
    kind = {"i": "int%d", "u": "uint%d"}.get(values.dtype.kind)
    kind = kind % (8 * values.itemsize) if kind else TYPES[values.dtype.str[1:]]
    unu("make", "-i", "input.raw", "-t", kind, "-e", "raw", "-en", sys.byteorder, "-s", *values.shape[::-1], *fields, "-o", "input.nrrd")
    unu("save", "-i", "input.nrrd", "-f", "nrrd", "-e", encoding, "-en", endian, "-o", name)


def write_nrrd():
    for i, dtype in enumerate(TYPES):
        values = ramp((3, 4, 5), dtype)
        for j, encoding in enumerate(["raw", "gzip", "bzip2", "ascii", "hex"]):
            name = f"{dtype}-{encoding}.{'nhdr' if (i + j) % 3 == 0 else 'nrrd'}"
            nrrd(name, values, "-sp", 0.5, 2, 3, encoding=encoding, endian=["little", "big"][(i + j) % 2])
            expect(name, values[None, ..., None], steps=np.diag([0.5, 2, 3]))

    directions = " ".join("(%g,%g,%g)" % tuple(step) for step in OBLIQUE)
    space = ["-spc", "LPS", "-orig", "(1,-2,3)", "-spu", "mm", "mm", "mm", "-dirs"]
    placed = dict(origin=(1, -2, 3), steps=OBLIQUE, Names=["x (mm)", "y (mm)", "z (mm)"])
    values = ramp((2, 4, 5, 3), "i2")
    nrrd("vector-first.nrrd", values, *space, "none " + directions, "-k", "3-vector", "space", "space", "space")
    expect("vector-first.nrrd", values[None], **placed)
    for encoding in ["raw", "gzip", "ascii"]:
        name = f"list-last-{encoding}.nrrd"
        nrrd(name, values, *space, directions + " none", "-k", "space", "space", "space", "list", encoding=encoding, endian="big")
        expect(name, np.moveaxis(values, 0, -1)[None], **placed)
    nrrd("time.nrrd", values, "-sp", 1, 1, 1, 0.25, "-k", "space", "space", "space", "time", encoding="gzip")
    expect("time.nrrd", values[..., None], Times=[0, 0.25])
    nrrd("no-kinds.nrrd", values, "-sp", "nan", 1, 2, 3)
    expect("no-kinds.nrrd", values[None], steps=np.diag([1, 2, 3]))
    values = ramp((17, 2, 2, 3), "u1")
    nrrd("long-list.nrrd", values, "-k", "space", "space", "space", "list")
    expect("long-list.nrrd", values[..., None])

    values = ramp((4, 5), "f4")
    nrrd("input2.nrrd", values, "-cn", "node", "cell")
    unu("axinfo", "-i", "input2.nrrd", "-a", 0, 1, "-mm", 2, 10, "-o", "bounds.nrrd")
    expect("bounds.nrrd", values[None, ..., None], origin=(2, 3, 0), steps=np.diag([2, 2, 1]))

    values = ramp((3, 4, 5), "u2")
    for z, plane in enumerate(values):
        with open(f"slice{10 - 2 * z:03}.raw", "wb") as file:
            file.write(b"a line\nabc" + plane.astype(">u2").tobytes())
    common = ["-t", "ushort", "-s", 5, 4, 3, "-e", "raw", "-en", "big"]
    unu("make", "-h", "-i", "slice%03d.raw", 10, 6, -2, *common, "-ls", 1, "-bs", 3, "-o", "pattern.nhdr")
    unu("make", "-h", "-i", "slice010.raw", "slice008.raw", "slice006.raw", *common, "-bs", -1, "-o", "list.nhdr")
    for name in ["pattern.nhdr", "list.nhdr"]:
        expect(name, values[None, ..., None], Others=["slice010.raw", "slice008.raw", "slice006.raw"])


def write_metaimage():
    for i, dtype in enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"]):
        for compressed in [False, True]:
            values = ramp((1 + i % 3, 4, 5, 1 + i % 4), dtype)
            image = vtkImageData()
            image.SetDimensions(values.shape[2::-1])
            image.SetSpacing(0.5, 2, 3)
            image.SetOrigin(1, -2, 3)
            image.GetPointData().SetScalars(numpy_support.numpy_to_vtk(values.reshape(-1, values.shape[-1]), deep=True))
            name = f"{dtype}-{compressed}.{['mha', 'mhd'][i % 2]}"
            writer = vtkMetaImageWriter()
            writer.SetInputData(image)
            writer.SetCompression(compressed)
            writer.SetFileName(name)
            writer.Write()
            if len(values) == 1:
                expect(name, values, origin=(1, -2, 0), steps=np.diag([0.5, 2, 1]))
            else:
                expect(name, values[None], origin=(1, -2, 3), steps=np.diag([0.5, 2, 3]))


def expect_nifti(name, dtype=None, **more):
    """Expect what NiBabel reads."""
    image = nibabel.load(name)
    values = image.get_fdata().astype(dtype) if dtype else np.asarray(image.dataobj)
    values = values.reshape(values.shape + (1,) * (6 - values.ndim)).transpose(5, 3, 2, 1, 0, 4)
    values = np.ascontiguousarray(values.reshape(-1, *values.shape[2:]))
    if values.dtype.kind == "c":
        values = values.view(values.real.dtype)
    if values.dtype.kind == "V":
        values = values.view("u1")
    expect(name, values[:, 0] if values.shape[1] == 1 else values, image.affine[:3, 3], image.affine[:3, :3].T, **more)


def write_nifti():
    affine = nibabel.affines.from_matvec(np.array(OBLIQUE).T, [1, -2, 3])
    endings = ["nii", "nii.gz", "img", "img.gz"]
    for i, dtype in enumerate(TYPES):
        for j, ending in enumerate(endings):
            kinds = [nibabel.Nifti1Image, nibabel.Nifti2Image] if j < 2 else [nibabel.Nifti1Pair, nibabel.Nifti2Pair]
            kind = kinds[i % 2]
            name = f"{dtype}.{ending}"
            kind(ramp((5, 4, 3), dtype), affine, kind.header_class(endianness="<>"[i // 2 % 2]), dtype=dtype).to_filename(name)
            header = name.replace(".img", ".hdr")
            expect_nifti(name, Others=[header] if j >= 2 else [])
            expect_nifti(header, Others=[name] if j >= 2 else [])

    for kind in [nibabel.Nifti1Image, nibabel.Nifti2Image]:
        def save(name, values, sform=None, qform=None, scaling=None, dtype=None, **more):
            name = f"{kind.__name__}-{name}"
            image = kind(values, None)
            image.header["pixdim"][1:5] = 0.5, 2, 3, 0.25
            image.header["toffset"] = 4
            image.header.set_xyzt_units("micron", "sec")
            image.header.set_sform(sform)
            image.header.set_qform(qform)
            image.header.extensions.append(nibabel.nifti1.Nifti1Extension("comment", b"This moves the voxels."))
            if scaling:
                image.header.set_slope_inter(*scaling)
            image.to_filename(name)
            expect_nifti(name, dtype, Names=["x (µm)", "y (µm)", "z (µm)"], **more)

        values = ramp((5, 4, 3), "i2")
        save("pixdim.nii", values)
        save("flat.nii", values[..., 0])
        save("one-slice.nii", values[..., :1], sform=affine)
        save("qform.nii", values, qform=affine)
        save("mirrored.nii", values, qform=affine @ np.diag([1, 1, -1, 1]))
        save("half-turn.nii", values, qform=np.diag([-2, -3, 4, 1]))
        save("both.nii", values, sform=affine, qform=np.eye(4))
        save("scaled.nii", values, scaling=(0.1, -1024), dtype="f4")
        save("scaled-finely.nii", values, scaling=(1e-4, 1e5), dtype="f8")
        save("scaled-int.nii.gz", values.astype("i4") + 2**30, scaling=(0.5, 0), dtype="f8")
        save("scaled-float.nii", values.astype("f4"), scaling=(0.3, 0), dtype="f4")
        save("complex.nii", (values + 1j * values[::-1]).astype("c8"))
        save("complex-vectors.nii", ramp((5, 4, 3, 1, 2), "f8") * (1 + 2j))
        for channels in ["RGB", "RGBA"]:
            save(channels + ".nii", ramp((5, 4, 3, len(channels)), "u1").view([(c, "u1") for c in channels])[..., 0])
        for ending in endings[:2]:
            save("time." + ending, ramp((5, 4, 3, 3), "f4"), Times=[4, 4.25, 4.5])
            save("vectors." + ending, ramp((5, 4, 3, 2, 3), "i2"), scaling=(2, 1), dtype="f4", Times=[4, 4.25])
            save("six-axes." + ending, ramp((5, 4, 3, 2, 3, 2), "i2"))


os.chdir(sys.argv[1])
write_nrrd()
write_metaimage()
write_nifti()
with open("expected.json", "w") as out:
    json.dump(expected, out)
