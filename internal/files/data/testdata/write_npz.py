"""Writes the archives that npz_test.go reads into a folder. Each array counts from 0 in C order."""
import sys

import numpy as np


def counting(shape, dtype, order='C'):
    return np.array(np.arange(np.prod(shape)).reshape(shape), dtype, order=order)


arrays = dict(
    complex=counting((3,), 'c8'),
    plain=counting((5, 3), '<f4'),
    objects=np.array([None, [1]], object),
    fortran=counting((4, 3), '<f8', 'F'),
    big=counting((2, 3, 4), '>i2'),
    both=counting((2, 3, 4), '>u8', 'F'),
    long=counting((6,), np.longdouble),
    half=counting((7,), 'f2'),
    single=np.array(0.0),
    empty=counting((0, 3), 'f4'),
    words=np.array(['a', 'b']),
)
arrays['größe/x y'] = counting((2,), 'u1')
np.savez(sys.argv[1] + '/stored.npz', **arrays)
np.savez_compressed(sys.argv[1] + '/deflated.npz', **arrays)
large = counting((103, 70, 73), '<f8', 'F')
np.savez(sys.argv[1] + '/large.npz', large)
np.save(sys.argv[1] + '/large.npy', large)
