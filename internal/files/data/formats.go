package data

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/atoms"
	"tandem/internal/files/dataset/hdf5"
	"tandem/internal/files/dataset/obj"
	"tandem/internal/files/dataset/volumes"
	"tandem/internal/files/dataset/vtklegacy"
	"tandem/internal/files/dataset/vtkxml"
)

const formatsRemedy = "Tandem reads NumPy, VTK, HDF5, NetCDF-4, NRRD, MetaImage, NIfTI, PLY, STL, OBJ, XYZ, LAMMPS dumps, PNG, JPEG, tables of text and raw binary."

// format is a kind of file that Tandem reads. A file of one array has a parser, and any other a reader.
type format struct {
	extensions string                 // These are in lower case, with blanks between them.
	is         func(head []byte) bool // It judges by the file's first bytes.
	// confirm, unless nil, must agree with a mark that a table may have by chance.
	confirm func(source dataset.Source, head []byte) bool
	parse   parser
	read    dataset.Reader
	// tabular says that a frame's rows can be read as a table too, by somebody who knows the format.
	tabular bool
}

// headBytes is how much of a file is looked at to tell its format.
const headBytes = 4096

func startsWith(marks ...string) func([]byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) })
	}
}

// formats lists those with a sure mark first.
func formats() []format {
	return []format{
		{is: isStructuredNPY, read: readStructuredNPY},
		{extensions: ".npy", is: startsWith(npyMagic), parse: parseNPY},
		{extensions: ".npz", is: isNPZ, read: readNPZ},
		{extensions: ".ply", is: plyMark.Match, parse: parsePLYTable},
		{extensions: ".png .jpg .jpeg", is: startsWith("\x89PNG", "\xff\xd8\xff"), parse: parsePicture},
		{extensions: ".h5 .hdf5 .nc .nc4", is: hdf5.Is, read: hdf5.Read},
		{extensions: ".vtk", is: vtklegacy.Is, read: vtklegacy.Read},
		{extensions: ".vti .vtp .vtu .vtr .vts .pvd .pvti .pvtp .pvtu .vtm", is: vtkxml.Is, read: vtkxml.ReadWith(vtklegacy.Read)},
		{extensions: ".nrrd .nhdr", is: volumes.IsNRRD, read: volumes.ReadNRRD},
		{extensions: ".mha .mhd", is: volumes.IsMetaImage, read: volumes.ReadMetaImage},
		{extensions: ".nii .nii.gz .img.gz", is: volumes.IsNIfTI, read: volumes.ReadNIfTI},
		{extensions: ".lammpstrj", is: atoms.IsLAMMPS, read: atoms.ReadLAMMPS, tabular: true},
		{extensions: ".extxyz", is: atoms.IsXYZ, confirm: confirmXYZ, read: atoms.ReadXYZ, tabular: true},
		{extensions: ".stl", is: isSTLText, parse: parseSTLTable},
		{extensions: ".obj", is: obj.Is, confirm: confirmOBJ, read: obj.Read},
	}
}

// hasExtension reports whether a file's name ends in one of a list, in any case.
func hasExtension(name, list string) bool {
	name = strings.ToLower(filepath.Base(name))
	return slices.ContainsFunc(strings.Fields(list), func(extension string) bool { return strings.HasSuffix(name, extension) })
}

// identify finds a file's format: by its mark, or else by its extension. It refuses a format that
// Tandem knows and does not read. Only a file of no known format is a table, which has neither a
// parser nor a reader here.
func (r Request) identify(source dataset.Source) (format, error) {
	head, err := headOf(source)
	if err != nil {
		return format{}, err
	}
	all := formats()
	named := slices.IndexFunc(all, func(f format) bool { return hasExtension(source.Name, f.extensions) })
	marked := slices.IndexFunc(all, func(f format) bool {
		return f.is(head) && (f.confirm == nil || hasExtension(source.Name, f.extensions) || f.confirm(source, head))
	})
	// Raw values may look like any mark. A file of a known format is raw only if its header is skipped.
	isKnown := named >= 0 && (all[named].parse != nil || marked >= 0 && r.Skip == 0)
	if r.Raw.Width > 0 && !isKnown && !hasExtension(source.Name, ".csv .tsv .xyz .txt .npz") {
		return format{parse: r.parseRaw}, nil
	}
	switch {
	case named >= 0 && all[named].extensions == ".stl": // A binary one starts with any text at all.
		return all[named], nil
	case volumes.IsPair(source): // The voxels may look like any mark, and Analyze has none.
		return format{read: volumes.ReadNIfTI}, nil
	case marked >= 0:
		return all[marked], nil
	}
	foreign, isMarked := foreignFormatOf(source.Name, head)
	switch {
	case named >= 0 && !isMarked:
		return all[named], nil
	case foreign == nil || foreign.Tabular && r.Skip > 0:
		return format{}, nil
	}
	return format{}, foreign.refusal()
}

func headOf(source dataset.Source) ([]byte, error) {
	file, err := source.From(0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, headBytes))
}
