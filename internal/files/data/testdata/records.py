"""Writes structured arrays into a folder. Scalar i of each field, in C order, is i."""
import os
import sys

import numpy

os.chdir(sys.argv[1])
wheel = numpy.dtype([("gear", "i1"), ("at", ">f8", 2)], align=True)
record = numpy.dtype({
    "names": ["shape", "label", "it's \"é\"", "wheels", "matrix", "wide", "when", "phase"],
    "formats": [">i2", "U3", "f2", (wheel, 2), ("<u8", (2, 3)), numpy.longdouble, "M8[ns]", "c8"],
    "offsets": [3, 5, 20, 24, 80, 128, 144, 152],
    "titles": ["a title", None, None, None, None, None, None, None],
    "itemsize": 171,
})
a = numpy.zeros((2, 3, 4), record)
wheels, matrix = a["wheels"], a["matrix"]
for field in (a["shape"], a["it's \"é\""], wheels["gear"][..., 1], wheels["at"][..., 1, :], matrix[..., 1, :], a["wide"]):
    field[...] = numpy.arange(field.size).reshape(field.shape)
numpy.save("c.npy", a)
numpy.save("fortran.npy", numpy.asfortranarray(a))
numpy.savez("stored.npz", cars=a)
numpy.savez_compressed("packed.npz", cars=numpy.asfortranarray(a))
