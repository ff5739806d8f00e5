package volumes

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tandem/internal/fault"
	"tandem/internal/files/dataset/datasettest"
)

// sixInBzip2 stands in for a writer, which the standard library lacks.
const sixInBzip2 = "\x42\x5a\x68\x31\x31\x41\x59\x26\x53\x59\xa6\x19\x2c\x5a\x00\x00\x00\x40\x00\x3f\x00\x20\x00\x21\x80\x0c\x03\x27\x2e\xe2\xee\x48\xa7\x0a\x12\x14\xc3\x25\x8b\x40"

// smallFiles have the values 1 to 6.
func smallFiles() map[string]string {
	version2 := make([]byte, 544)
	for at, v := range map[int]any{0: int32(540), 4: []byte("n+2\x00\r\n\x1a\n"), 12: int16(2), 16: []int64{2, 3, 2}, 168: int64(544)} {
		_, _ = binary.Encode(version2[at:], binary.BigEndian, v) // All the values have a fixed size.
	}
	return map[string]string{
		"raw.nrrd":   smallNRRD + "encoding: raw\nspace directions: (1,0,0) (0,2,0)\nspace origin: (1,2,3)\nline skip: 1\nbyte skip: 2\n\na\nbc" + six,
		"gzip.nrrd":  smallNRRD + "encoding: gzip\nkinds: domain list\n\n" + packed(gzipEncoding, six),
		"end.nrrd":   smallNRRD + "encoding: gzip\nbyte skip: -1\n\n" + packed(gzipEncoding, "abc"+six),
		"bzip2.nrrd": smallNRRD + "encoding: bzip2\n\n" + sixInBzip2,
		"text.nrrd":  smallNRRD + "encoding: text\nkinds: space time\naxis mins: 0 1\naxis maxs: 1 2\n\n1.0 2.0 3.0\n4 5 6\n",
		"hex.nrrd":   "NRRD0001\ntype: short\nendian: big\ndimension: 1\nsizes: 6\nencoding: hex\n\n0001 0002 0003 0004 0005 0006\n",
		"raw.mha":    smallMeta + "TransformMatrix = 0 1 1 0\nElementNumberOfChannels = 1\nHeaderSize = 0\n" + local + six,
		"zlib.mha":   smallMeta + "CompressedData = True\n" + local + packed(zlibEncoding, six),
		"text.mha":   smallMeta + "BinaryData = False\n" + local + "1.0 2.0 3.0 4 5 6",
		"1.nii":      smallNIfTI(map[int]any{112: float32(2), 252: int16(1)}),
		"1.nii.gz":   packed(gzipEncoding, nifti1(binary.LittleEndian, 2, []int{3, 1, 1, 1, 2}, nil, six)),
		"2.nii":      string(version2) + six,
	}
}

func isForUser(err error) bool {
	e, ok := errors.AsType[*fault.Error](err)
	return ok && e.Fix != ""
}

func TestTruncationNeverGivesWrongValues(t *testing.T) {
	for name, file := range smallFiles() {
		whole, err := readAll(datasettest.InMemory(name, []byte(file)))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for n := range len(file) {
			got, err := readAll(datasettest.InMemory(name, []byte(file[:n])))
			if err == nil && !reflect.DeepEqual(got, whole) || err != nil && !isForUser(err) {
				t.Errorf("%d bytes of %s give %v, %v", n, name, got, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	sized := func(sizes, encoding string) string {
		return "NRRD0004\ntype: uchar\ndimension: 3\nsizes: " + sizes + "\nencoding: " + encoding + "\n"
	}
	raw := smallNRRD + "encoding: raw\n"
	badSum := []byte(packed(gzipEncoding, six))
	badSum[len(badSum)-8]++
	for _, test := range []struct{ name, file, want string }{
		{"a.nrrd", "NRRD0009\n", "not with NRRD0001"},
		{"a.nrrd", smallNRRD + "\n" + six, `no field "encoding"`},
		{"a.nrrd", smallNRRD + "encoding: zrl\n\n", `encoding is "zrl"`},
		{"a.nrrd", strings.Replace(raw, "uchar", "block", 1), `type is "block"`},
		{"a.nrrd", strings.Replace(raw, "uchar", "short", 1), `no field "endian"`},
		{"a.nrrd", raw + "spacing: 1 2\n\n" + six, `"spacing: 1 2" is no field`},
		{"a.nrrd", raw + "sizes: 2 3\n\n" + six, "comes twice"},
		{"a.nrrd", raw + "spacings: 1\n\n" + six, "a list of 2"},
		{"a.nrrd", raw + "spacings: 1 inf\n\n" + six, "not finite"},
		{"a.nrrd", raw + "space directions: (1,0) (0,x)\n\n" + six, "vectors of numbers"},
		{"a.nrrd", raw + "byte skip: -5\n\n" + six, "-1 or more"},
		{"a.nrrd", raw + "\n" + six[:4], "ends after 4 of its 6 bytes"},
		{"a.nrrd", raw + "\n" + six + "\x07\x08", "has 8 bytes"},
		{"a.nrrd", smallNRRD + "encoding: text\n\n1 2 3 4 5 6 7", "more than the 6 values"},
		{"a.nrrd", smallNRRD + "encoding: text\n\n1 2 3 4 5 256", "no uchar"},
		{"a.nrrd", smallNRRD + "encoding: hex\n\n01020304050607", "more than the 6 values"},
		{"a.nrrd", smallNRRD + "encoding: hex\n\n0102030405xy", "hex data is damaged"},
		{"a.nrrd", smallNRRD + "encoding: gzip\n\n" + packed(gzipEncoding, strings.Repeat(six, 1<<16)), "more than the 6 values"},
		{"a.nrrd", smallNRRD + "encoding: gzip\n\n" + packed(gzipEncoding, six[:5]), "ends after 5 of its 6 bytes"},
		{"a.nrrd", smallNRRD + "encoding: gzip\n\n" + string(badSum), "checksum"},
		{"a.nrrd", sized("4294967296 4294967296 2", "raw") + "\n" + six, "no file can hold"},
		{"a.nrrd", sized("100000 100000 100000", "raw") + "\n" + six, "ends after 6 of"},
		{"a.nrrd", sized("100 100 100", "text") + "\n1 2 3", "cannot hold"},
		{"a.nrrd", sized("100 100 100", "gzip") + "\n" + packed(gzipEncoding, six), "cannot hold"},
		{"a.nrrd", sized("1000 1000 1000", "bzip2") + "\n" + sixInBzip2, "cannot hold"},
		{"a.nrrd", sized("1 1 50000000", "bzip2") + "kinds: space space time\n\n" + sixInBzip2, "50000000 frames"},
		{"a.nrrd", sized("1 3 2", "raw") + "kinds: space list space\n\n" + six, "unu permute"},
		{"a.nhdr", raw + "data file: absent.raw\n", "absent.raw: cannot read"},
		{"a.nhdr", raw + "data file: LIST\nrow 1.raw\n", "names 1 files"},
		{"a.nhdr", raw + "data file: row %d.raw 1 2 0\n", "names 0 files"},
		{"a.nhdr", sized("3 1 999999999", "raw") + "data file: row %d.raw 1 999999999 1\n", "row 3.raw: cannot read"},

		{"a.mha", "ObjectType = Tube\n", `"Tube"`},
		{"a.mha", smallMeta, `no field "ElementDataFile"`},
		{"a.mha", strings.Replace(smallMeta, "UCHAR", "STRING", 1) + local, "MET_STRING"},
		{"a.mha", smallMeta + "ElementByteOrderMSB = Yes\n" + local + six, "True or False"},
		{"a.mha", smallMeta + "ElementNumberOfChannels = 9223372036854775807\n" + local + six, "no file can hold"},
		{"a.mha", smallMeta + "CompressedData = True\nHeaderSize = -1\n" + local + six, "HeaderSize"},
		{"a.mha", smallMeta + "CompressedData = True\n" + local + six, "zlib data is damaged"},
		{"a.mhd", smallMeta + "ElementDataFile = lead.raw\n", "lead.raw: the volume has 10 bytes"},

		{"a.hdr", smallNIfTI(map[int]any{344: int32(0)}), "Analyze 7.5"},
		{"a.hdr", smallNIfTI(nil), "a.img: cannot read"},
		{"a.img", six, "a.hdr: cannot read"},
		{"a.nii", smallNIfTI(map[int]any{344: []byte("ni1")}), "header of a pair"},
		{"a.nii", smallNIfTI(map[int]any{70: int16(1536)}), "float128"},
		{"a.nii", smallNIfTI(map[int]any{68: int16(3001)}), "CIFTI"},
		{"a.nii", smallNIfTI(map[int]any{40: int16(8)}), "8 axes"},
		{"a.nii", smallNIfTI(map[int]any{42: int16(-1)}), "1 or more"},
		{"a.nii", smallNIfTI(map[int]any{108: float32(100)}), "vox_offset"},
		{"a.nii", smallNIfTI(map[int]any{112: []float32{2, float32(math.NaN())}}), "scl_inter is NaN"},
		{"a.nii", smallNIfTI(map[int]any{252: int16(1), 256: float32(2)}), "no rotation"},
		{"a.nii", nifti1(binary.BigEndian, 16, []int{1}, map[int]any{112: float32(1e30)}, "\x7f\x00\x00\x00"), "too great for a float"},
	} {
		if _, err := readAll(inFolder(t, test.name, test.file)); !isForUser(err) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.200q gives %v, want %q", test.file, err, test.want)
		}
	}
}

func fuzz(f *testing.F, ending string) {
	for name, file := range smallFiles() {
		if strings.Contains(name, ending) {
			f.Add([]byte(file))
		}
	}
	f.Add([]byte(smallNRRD + "encoding: raw\ndata file: a%02d 1 2 1\n"))
	f.Add([]byte(smallMeta + "ElementDataFile = LIST 1D\na\nb\n"))
	name := filepath.Join(f.TempDir(), "fuzz"+ending)
	f.Fuzz(func(t *testing.T, file []byte) {
		if ending != ".nii" { // Without separators, the names of data files stay in the empty folder.
			file = bytes.ReplaceAll(bytes.ReplaceAll(file, []byte("/"), []byte("_")), []byte(`\`), []byte("_"))
		}
		_, _, _ = IsNRRD(file), IsMetaImage(file), IsNIfTI(file) // They must not panic.
		datasettest.Exercise(t, readerOf(name), name, file)
	})
}

func FuzzNRRD(f *testing.F)      { fuzz(f, ".nrrd") }
func FuzzMetaImage(f *testing.F) { fuzz(f, ".mha") }
func FuzzNIfTI(f *testing.F)     { fuzz(f, ".nii") }
