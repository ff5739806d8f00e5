package data

import (
	"compress/gzip"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/decode"
)

// foreignSamples has the start of a file of each format that has a mark.
func foreignSamples() map[string][]string {
	zeros := func(n int) string { return strings.Repeat("\x00", n) }
	return map[string][]string{
		"a NetCDF file in the classic format":  {"CDF\x01" + zeros(28), "CDF\x02" + zeros(28)},
		"an HDF4 file":                         {"\x0e\x03\x13\x01\x00\xc8"},
		"a MATLAB file older than version 7.3": {"MATLAB 5.0 MAT-file, Platform: GLNXA64"},
		"a GRIB file":                          {"GRIB\x00\x00\x00\x02", "GRIB\x00\x0a\x6e\x01"},
		"a FITS file":                          {"SIMPLE  =                    T"},
		"a DICOM file":                         {zeros(128) + "DICM\x02\x00"},
		"an MRC map":                           {"\x80\x00\x00\x00\x0a\x00\x00\x00\xff\x00\x00\x00\x02" + zeros(195) + "MAP DD"},
		"an ESRI ASCII grid":                   {"NCOLS 2\r\nNROWS 1\r\nXLLCORNER 0\r\n1 2\r\n"},
		"a Surfer grid":                        {"DSAA\r\n2 2\r\n0 1\r\n", "DSRB\x04\x00"},
		"an OOMMF vector field (OVF)":          {"# OOMMF OVF 2.0\n1 0 0\n", "# OOMMF: rectangular mesh v1.0\n1 0 0\n"},
		"a Gaussian cube file":                 {"a\nb\n    1 0.0 0.0 0.0\n    2 0.5 0.0 0.0\n    2 0.0 0.5 0.0\n    2 0.0 0.0 0.5\n    8 8.0 0.1 -0.2 0.3\n"},
		"an OpenDX grid":                       {"# APBS\nobject 1 class gridpositions counts 2 2 2\n"},
		"a Matrix Market file":                 {"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 5\n"},
		"a Python pickle":                      {"\x80\x04\x95\x05\x00"},
		"a Tecplot file": {
			"#!TDV112", "TITLE = \"a\"\nVARIABLES = \"X\"\n\"Y\"\nZONE T=\"b\", I=2\n1 2\n3 4\n", "variables=x,y\r\nzone\r\n1 2\r\n", "VARIABLES=X,Y ZONE, I=1\n1 2\n",
		},
		"an OpenFOAM file":         {"/* banner */\nFoamFile\n{\n version 2.0;\n}\n"},
		"an XDMF file":             {"<?xml version=\"1.0\"?>\n<Xdmf Version=\"3.0\">"},
		"an EnSight case":          {"FORMAT\ntype: ensight gold\n"},
		"a Gmsh or Fluent mesh":    {"$MeshFormat\n4.1 0 8\n"},
		"a Medit mesh":             {" MeshVersionFormatted 2\nDimension 3\n"},
		"an Abaqus input file":     {"*Heading\r\n a\r\n", "** a\n*NODE, NSET=all\n1, 0., 0., 0.\n"},
		"a Nastran file":           {"SOL 101\nCEND\nBEGIN BULK\n"},
		"an SU2 mesh":              {"% a\nNDIME= 2\n"},
		"an OFF mesh":              {"OFF\n3 1 0\n", "# a\nCOFF\r\n3 1 0\r\n", "OFF490 518 0\n"},
		"a glTF model":             {"glTF\x02\x00\x00\x00"},
		"a CAD model":              {"ISO-10303-21;\nHEADER;\n"},
		"a LAS point cloud":        {"LASF" + zeros(20) + "\x01\x04"},
		"an E57 point cloud":       {"ASTM-E57\x01\x00"},
		"a PCD point cloud":        {"# .PCD v0.7\nVERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\n"},
		"a Protein Data Bank file": {"HEADER    A\nATOM      1  N   MET A   1      27.340  24.430   2.614  1.00  9.67           N\n"},
		"a crystal structure":      {"data_a\n_cell_length_a 5.4\n"},
		"a molecule file":          {"@<TRIPOS>MOLECULE\n", "water\n  writer\n\n  3  2  0  0  0  0  0  0  0  0999 V2000\n"},
		"a LAMMPS data file":       {"a\n\n2 atoms\n1 atom types\n\n0 1 xlo xhi\n"},
		"a binary trajectory":      {"T\x00\x00\x00CORD"},
		"a trajectory of ASE":      {"- of UlmASE-Trajectory  "},
		"a TIFF picture":           {"II*\x00\x08", "MM\x00*\x00"},
		"a Netpbm picture":         {"P2\n# a\n2 1\n255\n0 1\n", "P6 1 1 255\nabc"},
		"a Parquet or Arrow table": {"PAR1\x15\x04", "ARROW1\x00\x00"},
		"an SQLite database":       {"SQLite format 3\x00"},
		"a checkpoint":             {"\x89TANDEM\n"},
		"a PDF document":           {"%PDF-1.7\n"},
		"a JSON file":              {"{\n \"x\": [1, 2]}", "[{\"x\": 1}]"},
		"an XML or HTML file":      {"<?xml version=\"1.0\"?><a/>", "<!DOCTYPE html>"},
		"a file packed with gzip":  {string(packed(gzip.NewWriter, []byte("1 2 3\n")))},
		"a file packed with bzip2": {"BZh91AY&SY"},
		"a file packed with xz":    {"\xfd7zXZ\x00"},

		"a file packed with Zstandard":                       {"\x28\xb5\x2f\xfd"},
		"a picture in another format than PNG or JPEG":       {"GIF89a"},
		"an extended XYZ file with comments above its count": {"# a\n1\nLattice=\"1 0 0 0 1 0 0 0 1\"\nH 0 0 0\n"},
	}
}

func TestForeignFormatsAreRefusedByName(t *testing.T) {
	samples := foreignSamples()
	for _, f := range foreignFormats() {
		if f.Mark != nil && samples[f.Name] == nil {
			t.Errorf("there is no sample of %s", f.Name)
		}
		for _, sample := range samples[f.Name] {
			for _, name := range []string{"a", "a.txt", "a.DAT", "a.xyz", "a.npy", "a.vtk", "a.obj", "a.nc", "a.zip"} {
				_, err := seriesOf(name, []byte(sample))
				wantRefusal(t, err, "this is "+f.Name+",")
			}
		}
		for extension := range strings.FieldsSeq(f.Extensions) {
			_, err := seriesOf("a"+strings.ToUpper(extension), []byte("1 2 3\n"))
			wantRefusal(t, err, "this is "+f.Name+",")
		}
	}
}

func TestTablesAreTakenForNothingElse(t *testing.T) {
	const rows = "0.5 1.5 2.5\n3.5 4.5 5.5\n6.5 7.5 8.5\n"
	labelled := func(labels ...any) string { return fmt.Sprintf("%v 1 2 3\n%v 4 5 6\n%v 7 8 9\n", labels...) }
	tables := []string{
		rows, "3\n" + rows, "3\nx y z\n" + rows, "3\nmy points\n" + rows, "3\n" + labelled(7, 8, 9),
		labelled("v", "v", "v"), labelled("f", "f", "f"), labelled("v", "f", "v"), labelled("v", "v", "f"), labelled("o", "g", "v"),
		labelled("P1", "P2", "P3"), labelled("OFF", "ON", "OFF"), labelled("v", "v", "v") + "f 10 11 12\n",
		"3\n" + labelled("v", "v", "v"), "3\n" + labelled("A", "B", "C"), "3\nid x y z\n" + labelled(1, 2, 3),
		"PAR1,PAR2,PAR3\n1,2,3\n", "t V1000 V2000\n" + rows, "v w x\n" + rows, "ply\n1\n2\n", "variables = 3\nzone,x,y\n1,2,3\n",
	}
	for _, title := range []string{
		"variables = x y z\nin the mixing zone", "Variables: x y z\nZone 3", "zone 1", "3 atoms", "atoms in a solid", "solid", "solid angles\nfacet x y",
		"v", "v against t", "f = 5", "RECORD 1", "  RECORD", "OFF axis", "GRIB winds", "LASF9 glass", "glTF sizes", "OOMMF results", "*Node positions", "ITEM: 3",
		"NDims = 3", strings.Repeat("-", 208) + "MAP of the site", strings.Repeat("-", 128) + "DICM",
	} {
		tables = append(tables, title+"\n"+rows, "# "+strings.ReplaceAll(title, "\n", "\n# ")+"\n"+rows)
	}
	wantTable := func(name, table string) {
		source := datasettest.InMemory(name, []byte(table))
		if f, err := (Request{}).identify(source); err != nil || f.read != nil || f.parse != nil {
			t.Errorf("%s with %q is taken for %q: %v", name, table, f.extensions, err)
		}
	}
	for _, name := range []string{"a.asc", "a.dat", "a.xyz", "a.txt", "a.pts", "a.csv", "a.plt", "a"} {
		for _, table := range tables {
			wantTable(name, table)
		}
	}
	// Under another name these would be molecules.
	wantTable("a.pts", "3\nscan\n"+labelled(7, 9, 8))
	wantTable("a.txt", "3\nname x y z\n"+labelled("north", "south", "west"))
}

// smallFiles hold the points (0, 1, 2), (3, 4, 5) and (6, 7, 8), or just those numbers.
func smallFiles() map[string]string {
	const rows, bytes = "0 1 2\n3 4 5\n6 7 8\n", "\x00\x01\x02\x03\x04\x05\x06\x07\x08"
	npy := npyOf("|u1", false, []int{3, 3}, []byte(bytes))
	return map[string]string{
		".npy": string(npy), ".npz": string(archiveOf(npy, true, nil)),
		".ply": "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nend_header\n" + rows,
		".stl": "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 1 2\nvertex 3 4 5\nvertex 6 7 8\nendloop\nendfacet\nendsolid a\n",
		".obj": "# a\nv 0 1 2\nv 3 4 5\nv 6 7 8\n" + strings.Repeat("vn 0 0 1\n", 500) + "f 1//1 2//1 3//1\n",
		".vtk": "# vtk DataFile Version 3.0\na\nASCII\nDATASET POLYDATA\nPOINTS 3 float\n" + rows + "POLYGONS 1 4\n3 0 1 2\nPOINT_DATA 3\nSCALARS p int\nLOOKUP_TABLE default\n7 8 9\n",
		".vtp": `<VTKFile type="PolyData"><PolyData><Piece NumberOfPoints="3"><Points><DataArray type="Float32" NumberOfComponents="3" format="ascii">` +
			rows + "</DataArray></Points></Piece></PolyData></VTKFile>",
		".nrrd":      "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 3 3\nencoding: raw\n\n" + bytes,
		".mha":       "ObjectType = Image\nNDims = 2\nDimSize = 3 3\nElementType = MET_UCHAR\nElementDataFile = LOCAL\n" + bytes,
		".nii":       string(niftiOf("n+1", [3]int{3, 3, 1})) + bytes,
		".extxyz":    "3\nwater\nO 0 1 2\nH 3 4 5\nH 6 7 8\n",
		".lammpstrj": "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n3\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n0 9\nITEM: ATOMS id type x y z\n3 1 6 7 8\n1 1 0 1 2\n2 1 3 4 5\n",
	}
}

func TestAFormatIsReadByItsMark(t *testing.T) {
	for extension, file := range smallFiles() {
		for _, name := range []string{"a" + extension, "a", "a.txt", "a.dat", "a.xyz", "a.npy", "a.vti", "a.h5", "a.json"} {
			a, got, err := loadNamed(name, []byte(file), Selection{})
			if err != nil || a.Kind == Table || !slices.Equal(got, counting(9)) {
				t.Errorf("%s as %s: got %v, %v", extension, name, got, err)
			}
		}
	}
}

func TestRawBinaryMayLookLikeAnything(t *testing.T) {
	files := smallFiles()
	for name, samples := range foreignSamples() {
		files[name] = samples[0]
	}
	wantRaw := func(name, file string, skip int) {
		a, err := Options{Raw: elem.Type{Scalar: elem.UChar, Width: 1}, Skip: skip}.Open(name, inMemory([]byte(file)))
		if err != nil || a.Kind != Raw || decode.Count(a.Shape) != len(file)-skip {
			t.Errorf("%s with %.20q is not raw: %v", name, file, err)
		}
	}
	for _, file := range files {
		for _, name := range []string{"a", "a.raw", "a.bin", "a.dat", "a.img", "a.hdr", "a.mrc", "a.gz"} {
			wantRaw(name, file, 0)
		}
	}
	for _, extension := range []string{".vtk", ".nrrd", ".mha", ".nii", ".obj"} {
		wantRaw("a"+extension, files[extension], 10)
		wantRaw("a"+extension, "\x01\x02\x03", 0)
	}
}

func TestPairsOfHeaderAndImage(t *testing.T) {
	const voxels = "\x00\x01\x02\x03\x04\x05"
	nifti, analyze := niftiOf("ni1", [3]int{3, 2, 1}), niftiOf("", [3]int{3, 2, 1})[:348]
	folder := folderOf(t, map[string]string{
		"n.hdr": string(nifti), "n.img": voxels, "old.hdr": string(analyze), "old.img": voxels,
		"z.hdr.gz": string(packed(gzip.NewWriter, nifti)), "z.img.gz": string(packed(gzip.NewWriter, []byte(voxels))),
		"envi.hdr": "ENVI\nsamples = 3\n", "envi.img": "1 2 3\n",
	})
	open := func(name string, o Options) (*Series, error) {
		return OpenSeries(Request{Source: dataset.OnDisk(folder + name), Options: o})
	}
	raw := Options{Raw: elem.Type{Scalar: elem.UChar, Width: 1}}
	for name, o := range map[string]Options{"n.hdr": {}, "n.img": {}, "z.hdr.gz": {}, "z.img.gz": {}, "old.img": raw} {
		s, err := open(name, o)
		if err != nil {
			t.Fatal(err)
		}
		if a, got, err := valuesOf(s, Selection{}); err != nil || !slices.Equal(got, counting(6)) || (a.Kind == Raw) != (o.Raw.Width > 0) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for _, name := range []string{"old.hdr", "old.img"} {
		_, err := open(name, Options{})
		wantRefusal(t, err, "Analyze 7.5")
	}
	if s, err := open("envi.img", Options{}); err != nil || s.frames[0].file != nil {
		t.Errorf("another format's .img is taken for NIfTI: %v", err)
	}
}
