package data

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/decode"
)

func TestArchivesThatNumPyWrites(t *testing.T) {
	folder := t.TempDir()
	datasettest.Python(t, "testdata/write_npz.py", folder)
	open := func(name string) *Series {
		s, err := OpenSeries(Request{Source: dataset.OnDisk(folder + "/" + name)})
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	wantCounting := func(s *Series, array string, shape []int) {
		a, got, err := valuesOf(s, Selection{Array: array})
		if err != nil || !slices.Equal(a.Shape, shape) || !slices.Equal(got, counting(decode.Count(shape))) {
			t.Errorf("%s, %s: got %v, %v", s.Name, array, got[:min(len(got), 30)], err)
		}
	}
	for _, s := range []*Series{open("stored.npz"), open("deflated.npz")} {
		for array, shape := range map[string][]int{
			"plain": {5, 3}, "fortran": {4, 3}, "big": {2, 3, 4}, "both": {2, 3, 4}, "long": {6}, "half": {7}, "single": nil, "empty": {0, 3}, "größe/x y": {2},
		} {
			wantCounting(s, array, shape)
		}
		for array, want := range map[string]string{
			"complex": "complex numbers", "objects": "pickled", "words": "not a number", "absent": "plain: float of the shape (5, 3)", "": "several arrays",
		} {
			_, err := s.Open(Selection{Array: array})
			wantRefusal(t, err, want)
		}
	}
	for _, s := range []*Series{open("large.npz"), open("large.npy")} {
		wantCounting(s, "", []int{103, 70, 73})
		a, _ := s.Open(Selection{})
		dst := make([]byte, 8*decode.Count(a.Shape))
		if spent := allocatedBy(func() { _ = a.Read(dst, whole(a.Scalar, 1)) }); spent > uint64(len(dst))/2 {
			t.Errorf("%s in Fortran order took %d bytes beside a buffer of %d", s.Name, spent, len(dst))
		}
	}
}

// archiveOf has one member, a.npy. claim may falsify what the directory says of it.
func archiveOf(npy []byte, deflate bool, claim func(*zip.FileHeader)) []byte {
	h := &zip.FileHeader{Name: "a.npy", CRC32: crc32.ChecksumIEEE(npy), UncompressedSize64: uint64(len(npy))}
	if deflate {
		h.Method = zip.Deflate
		npy = packed(func(w io.Writer) *flate.Writer {
			deflater, _ := flate.NewWriter(w, flate.BestSpeed)
			return deflater
		}, npy)
	}
	h.CompressedSize64 = uint64(len(npy))
	if claim != nil {
		claim(h)
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	w, _ := archive.CreateRaw(h) // A buffer takes everything.
	_, _ = w.Write(npy)
	_ = archive.Close()
	return out.Bytes()
}

func npyOf(descr string, fortran bool, shape []int, values []byte) []byte {
	order := map[bool]string{false: "False", true: "True"}[fortran]
	return npyFile(1, fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr, order, Tuple(shape)), values)
}

func TestNPZRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(0, 4), 0, 4).Draw(t, "shape")
		fortran, big := rapid.Bool().Draw(t, "fortran"), rapid.Bool().Draw(t, "big")
		stored, want := make([]int32, decode.Count(shape)), make([]float64, decode.Count(shape))
		for i := range stored {
			at := i
			if fortran {
				at = 0
				for axis, rest := len(shape)-1, i; axis >= 0; axis, rest = axis-1, rest/shape[axis] {
					at += rest % shape[axis] * decode.Count(shape[:axis])
				}
			}
			stored[at] = rapid.Int32().Draw(t, "value")
			want[i] = float64(stored[at])
		}
		npy := npyOf(map[bool]string{false: "<i4", true: ">i4"}[big], fortran, shape, appendBinary(nil, big, stored))
		a, got, err := loadNamed("a.npz", archiveOf(npy, rapid.Bool().Draw(t, "deflate"), nil), Selection{})
		if err != nil || !slices.Equal(a.Shape, shape) || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v, want %v", got, err, want)
		}
	})
}

func smallArchives() (all [][]byte) {
	for _, deflate := range []bool{false, true} {
		all = append(all,
			archiveOf(npyOf("|u1", false, []int{2, 3}, []byte{0, 1, 2, 3, 4, 5}), deflate, nil),
			archiveOf(npyOf("|u1", true, []int{2, 3}, []byte{0, 3, 1, 4, 2, 5}), deflate, nil))
	}
	return all
}

func TestADamagedNPZGivesNoWrongValue(t *testing.T) {
	for _, file := range smallArchives() {
		for at := range file {
			_, _, err := loadNamed("a.npz", file[:at], Selection{})
			wantRefusal(t, err, "a.npz")
			changed := slices.Clone(file)
			changed[at] ^= 4
			if _, got, err := loadNamed("a.npz", changed, Selection{}); err != nil {
				wantRefusal(t, err, "a.npz")
			} else if !slices.Equal(got, counting(6)) {
				t.Errorf("with byte %d changed, got %v", at, got)
			}
		}
	}
}

func FuzzNPZ(f *testing.F) {
	for _, file := range smallArchives() {
		f.Add(file, false)
	}
	f.Add(npyOf(">i2", true, []int{1, 2, 2}, make([]byte, 8)), true)
	f.Fuzz(func(t *testing.T, file []byte, isMember bool) {
		if isMember { // Hardly any change to an archive gets past its checksum.
			file = archiveOf(file, false, nil)
		}
		datasettest.Exercise(t, readNPZ, "a.npz", file)
		if _, _, err := loadNamed("a.npz", file, Selection{}); err != nil {
			wantRefusal(t, err, "a.npz")
		}
	})
}
