package volumes

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

// These start the headers of an image of 3 by 2 bytes.
const (
	smallNRRD = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 3 2\n"
	smallMeta = "NDims = 2\nDimSize = 3 2\nElementType = MET_UCHAR\n"
	local     = "ElementDataFile = LOCAL\n"
	six       = "\x01\x02\x03\x04\x05\x06"
)

func smallNIfTI(edits map[int]any) string {
	return nifti1(binary.LittleEndian, 2, []int{3, 2}, edits, six)
}

func firstArray(t *testing.T, src dataset.Source) *dataset.Array {
	t.Helper()
	file, err := readerOf(src.Name)(src)
	if err != nil {
		t.Fatal(err)
	}
	frame, err := file.Frame(0)
	if err != nil {
		t.Fatal(err)
	}
	return frame.Arrays[0]
}

// inFolder writes a file with the data files that the tests' headers name.
func inFolder(t *testing.T, name, file string) dataset.Source {
	dir := t.TempDir()
	for name, data := range map[string]string{
		name: file, "row 1.raw": six[:3], "row 2.raw": six[3:], "lead.raw": "abcd" + six, "lead.gz": packed(gzipEncoding, "abcd"+six),
		"values.txt": bom + "1\t2 3 \r\n4 5 6\r\n\r\n", "PAIR.IMG.gz": packed(gzipEncoding, six),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dataset.OnDisk(filepath.Join(dir, name))
}

func TestFormsOfHeaders(t *testing.T) {
	asSaved := func(text string) string {
		return bom + strings.ReplaceAll(strings.ReplaceAll(text, " ", " \t"), "\n", " \r\n")
	}
	turned := func(c *contents) { c.Origin, c.Steps = vector{7, 8, 0}, [3]vector{{0, 2, 0}, {-3, 0, 0}, {0, 0, 1}} }
	inFrames := func(c *contents) {
		c.Shape, c.Frames, c.Times = []int{1, 3}, [][]float64{{1, 2, 3}, {4, 5, 6}}, []float64{10, 10.5}
	}
	for name, test := range map[string]struct {
		file   string
		differ func(*contents)
	}{
		"as saved.nrrd":   {file: asSaved(smallNRRD+"# note: a\nkey:=a: b\nsizes:=1\nEncoding: RAW\n\n") + six + "\r\n"},
		"as saved.nhdr":   {file: asSaved(smallNRRD+"encoding: txt\n") + "datafile: values.txt"},
		"hex.nrrd":        {file: smallNRRD + "encoding: hex\n\n01 0\n203\r\n040506\n"},
		"padded.nrrd":     {file: smallNRRD + "encoding: gz\n\n" + packed(gzipEncoding, six) + strings.Repeat("\x00", 20)},
		"members.nrrd":    {file: smallNRRD + "encoding: gz\n\n" + packed(gzipEncoding, six[:2]) + packed(gzipEncoding, six[2:])},
		"lines.nrrd":      {file: smallNRRD + "encoding: gz\nline skip: 2\n\na\n" + strings.Repeat("b", 5000) + "\n" + packed(gzipEncoding, six)},
		"skip.nhdr":       {file: smallNRRD + "encoding: gz\nbyte skip: 4\ndata file: lead.gz\n"},
		"at the end.nhdr": {file: smallNRRD + "encoding: gz\nbyte skip: -1\ndata file: lead.gz\n"},
		"slabs.nhdr":      {file: smallNRRD + "encoding: raw\ndata file: LIST 2\nrow 1.raw\nrow 2.raw\n\n"},
		"turned.nrrd":     {smallNRRD + "encoding: raw\nspace dimension: 2\nspace directions: ( 0, 2 ) (-3,0)\nspace origin: (7,8)\n\n" + six, turned},
		"cells.nrrd": {smallNRRD + "encoding: raw\naxis mins: 1 1\nspacings: 2 NaN\naxis maxs: nan -1\nunits: \"k m\" \"\"\n\n" + six, func(c *contents) {
			c.Origin, c.Steps[0][0], c.Steps[1][1], c.Names[0] = vector{2, 0.5, 0}, 2, -1, "x (k m)"
		}},
		"space and time.nrrd": {"NRRD0005\ntype: uchar\ndimension: 3\nsizes: 3 1 2\nencoding: raw\nspace: RAST\nspace origin: (0,0,0,10)\n" +
			"space directions: (1,0,0,0) (0,1,0,0) (0,0,0,0.5)\n\n" + six, inFrames},

		"as saved.mha":   {file: asSaved("\nComment = a\n"+smallMeta+"\nElementDataFile = Local\n") + six},
		"as saved.mhd":   {file: asSaved(smallMeta+"BinaryData = false\n") + "ElementDataFile=values.txt"},
		"skip.mhd":       {file: smallMeta + "HeaderSize = 4\nElementDataFile = lead.raw\n"},
		"at the end.mhd": {file: smallMeta + "HeaderSize = -1\nElementDataFile = lead.raw\n"},
		"list.mhd":       {file: smallMeta + "ElementDataFile = LIST 1D\nrow 1.raw\r\nrow 2.raw"},
		"pattern.mhd":    {file: smallMeta + "ElementDataFile = row %d.raw 1 9 1\n"},
		"bare.mhd":       {file: smallMeta + "ElementDataFile = row %d.raw\n"},
		"gzipped.mhd":    {file: smallMeta + "ElementDataFile = PAIR.IMG\n"},
		"gzip.mha":       {file: smallMeta + "CompressedData = True\n" + local + packed(gzipEncoding, six)},
		"no matrix.mha":  {file: smallMeta + "TransformMatrix = 0 0 0 0\nDistanceUnits = ?\n" + local + six},
		"turned.mha":     {smallMeta + "TransformMatrix = 0 1 -1 0\nElementSpacing = 2 3\nElementSize = 9 9\nOffset = 7 8\n" + local + six, turned},
		"synonyms.mha":   {smallMeta + "Orientation = 0 1 -1 0\nElementSize = 2 3 4\nPosition = 7 8\n" + local + six, turned},
		"time.mha":       {"NDims = 4\nDimSize = 3 1 1 2\nElementType = MET_UCHAR\nElementSpacing = 1 1 0 0.5\nOrigin = 0 0 0 10\n" + local + six, inFrames},

		"no offset.nii": {file: smallNIfTI(map[int]any{108: float32(0), 252: int16(1)})},
		"PAIR.HDR":      {file: smallNIfTI(map[int]any{108: float32(0), 252: int16(1), 344: []byte("ni1")})[:348]},
	} {
		t.Run(name, func(t *testing.T) {
			want := contents{
				Scalar: elem.UChar, Shape: []int{2, 3}, Components: 1,
				Frames: [][]float64{{1, 2, 3, 4, 5, 6}}, Steps: [3]vector{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
			}
			if test.differ != nil {
				test.differ(&want)
			}
			src := inFolder(t, name, test.file)
			check(t, src, want)
			checkMark(t, src.Name)
		})
	}
}

func TestTheArrayIsTheOneToShow(t *testing.T) {
	data := packed(gzipEncoding, six)
	a := firstArray(t, datasettest.InMemory("a.nrrd", []byte(smallNRRD+"encoding: gzip\nsample units: \"K\"\n\n"+data)))
	if a.Name != "volume" || a.Place != dataset.OnPoints || !a.Active || a.Unit != "K" || a.Packed != int64(len(data)) {
		t.Errorf("the array is %+v", a)
	}
}

func TestASpacingOfZeroIsNoted(t *testing.T) {
	file, err := ReadMetaImage(datasettest.InMemory("a.mha", []byte(smallMeta+"ElementSpacing = 2 0\n"+local+six)))
	if err != nil || len(file.Notes) != 1 || !strings.Contains(file.Notes[0].What, "along y is 0") {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestAFewBytesAfterTheVoxelsAreNoted(t *testing.T) {
	for tail, notes := range map[string]int{"": 0, "\n": 0, "\x07": 1} {
		file, err := ReadMetaImage(datasettest.InMemory("a.mha", []byte(smallMeta+local+six+tail)))
		if err != nil || len(file.Notes) != notes {
			t.Errorf("%q gives %+v, %v", tail, file, err)
		}
	}
}

func TestAFrameNeedsNoLaterData(t *testing.T) {
	data := packed(gzipEncoding, six+strings.Repeat("\x00", 6<<15))
	a := firstArray(t, datasettest.InMemory("a.nrrd", []byte("NRRD0004\ntype: uchar\ndimension: 4\nsizes: 3 2 1 32769\nencoding: gzip\n\n"+data[:len(data)-20])))
	if values, err := datasettest.Values(a); err != nil || !slices.Equal(values, []float64{1, 2, 3, 4, 5, 6}) {
		t.Errorf("got %v, %v", values, err)
	}
}
