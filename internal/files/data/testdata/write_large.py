"""Writes one file for BenchmarkLoad: write_large.py PATH SIZE.

The name says the format. SIZE is the number of points, or the side of a cube of voxels.
"""
import gzip
import os
import sys
import zlib

import numpy as np


def save_vtk(path, values, words):
    from vtkmodules.util.numpy_support import numpy_to_vtk
    from vtkmodules.vtkCommonCore import vtkPoints
    from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
    from vtkmodules.vtkIOLegacy import vtkDataSetWriter
    from vtkmodules.vtkIOXML import vtkXMLImageDataWriter, vtkXMLPolyDataWriter

    if values.ndim == 2:
        data, writer, points = vtkPolyData(), vtkXMLPolyDataWriter(), vtkPoints()
        points.SetData(numpy_to_vtk(values))
        data.SetPoints(points)
    else:
        data, writer, array = vtkImageData(), vtkXMLImageDataWriter(), numpy_to_vtk(values.ravel())
        array.SetName('a')
        data.SetDimensions(values.shape)
        data.GetPointData().SetScalars(array)
    if path.endswith('.vtk'):
        writer = vtkDataSetWriter()
        writer.SetFileType(1 if 'text' in words else 2)
    else:
        writer.SetEncodeAppendedData('base64' in words)
        writer.SetCompressorType(1 if 'zlib' in words else 0)
        writer.SetCompressionLevel(1)
    writer.SetInputData(data)
    writer.SetFileName(path)
    writer.Write()


def save(path, values):
    stem, extension = os.path.basename(path).split('.', 1)
    words = stem.split('-')
    sizes = ' '.join(map(str, values.shape))
    if 'fortran' in words:
        values = np.asfortranarray(values)
    if extension == 'npy':
        np.save(path, values)
    elif extension == 'npz':
        (np.savez_compressed if 'deflate' in words else np.savez)(path, a=values)
    elif extension == 'h5':
        import h5py
        with h5py.File(path, 'w') as f:
            f.create_dataset('a', data=values, compression=1 if 'gzip' in words else None)
    elif extension == 'nrrd':
        with open(path, 'wb') as f:
            f.write(f'NRRD0004\ntype: float\ndimension: 3\nsizes: {sizes}\nendian: little\nencoding: {words[0]}\n\n'.encode())
            f.write(gzip.compress(values.tobytes(), 1) if 'gzip' in words else values.tobytes())
    elif extension == 'mha':
        with open(path, 'wb') as f:
            f.write(f'ObjectType = Image\nNDims = 3\nDimSize = {sizes}\nElementType = MET_FLOAT\n'.encode())
            f.write(f'CompressedData = {"zlib" in words}\nElementDataFile = LOCAL\n'.encode())
            f.write(zlib.compress(values.tobytes(), 1) if 'zlib' in words else values.tobytes())
    elif extension.startswith('nii'):
        import nibabel
        steps = [-1 if 'mirrored' in words else 1, 1, -1 if 'upturned' in words else 1, 1]
        nibabel.save(nibabel.Nifti1Image(values.T, np.diag(steps)), path)
    else:
        save_vtk(path, values, words)


size = int(sys.argv[2])
shape = (size, 3) if size > 1000 else (size, size, size)
save(sys.argv[1], 100 * np.random.default_rng(1).standard_normal(shape, np.float32))
