package data

import (
	"archive/zip"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// niftiOf is the header of a volume of bytes. Without a mark it is Analyze.
func niftiOf(mark string, size [3]int) []byte {
	h := make([]byte, 352)
	binary.LittleEndian.PutUint32(h, 348)
	copy(h[40:], appendBinary(nil, false, []int16{3, int16(size[0]), int16(size[1]), int16(size[2]), 1, 1, 1, 1}))
	copy(h[70:], []byte{2, 0, 8, 0})
	copy(h[76:], appendBinary(nil, false, []float32{1, 1, 1, 1}))
	copy(h[344:], mark)
	if mark == "n+1" {
		binary.LittleEndian.PutUint32(h[108:], math.Float32bits(352))
	}
	return h
}

const gzipNRRD = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: %d %[1]d %[1]d\nencoding: gzip\n\n%s"

// packedCubes returns compressed files that hold these voxels, and say that they are a cube of this side.
func packedCubes(side int, voxels []byte) map[string][]byte {
	n, deflated := side*side*side, packed(zlib.NewWriter, voxels)
	npz := func(fortran bool) []byte {
		npy := npyOf("|u1", fortran, []int{side, side, side}, voxels)
		return archiveOf(npy, true, func(h *zip.FileHeader) { h.UncompressedSize64 = uint64(len(npy) - len(voxels) + n) })
	}
	gzipped := packed(gzip.NewWriter, voxels) // A gzip file may have several members, so this serves after a header too.
	const (
		mha = "ObjectType = Image\nNDims = 3\nDimSize = %d %[1]d %[1]d\nElementType = MET_UCHAR\nCompressedData = True\nElementDataFile = LOCAL\n%s"
		vti = `<VTKFile type="ImageData" byte_order="LittleEndian" header_type="UInt64" compressor="vtkZLibDataCompressor">
<ImageData WholeExtent="1 %d 1 %[1]d 1 %[1]d"><Piece Extent="1 %[1]d 1 %[1]d 1 %[1]d">
<PointData><DataArray type="UInt8" Name="a" format="appended" offset="0"/></PointData></Piece></ImageData>
<AppendedData encoding="raw">_%s%s</AppendedData></VTKFile>`
	)
	return map[string][]byte{
		"c.npz": npz(false), "fortran.npz": npz(true),
		"a.nrrd":   fmt.Appendf(nil, gzipNRRD, side, gzipped),
		"a.mha":    fmt.Appendf(nil, mha, side, deflated),
		"a.nii.gz": append(packed(gzip.NewWriter, niftiOf("n+1", [3]int{side, side, side})), gzipped...),
		"a.vti":    fmt.Appendf(nil, vti, side, appendBinary(nil, false, []int64{1, int64(n), 0, int64(len(deflated))}), deflated),
	}
}

// wantCheapRefusal opens a file and vouches for it, as a scene does before it allocates a buffer.
func wantCheapRefusal(t *testing.T, name string, file []byte) {
	t.Helper()
	var err error
	spent := allocatedBy(func() {
		var a *Array
		a, err = Open(name, inMemory(file))
		if err == nil {
			err = a.Vouch()
		}
	})
	wantRefusal(t, err, name)
	if spent > 6<<20 {
		t.Errorf("%s: refusing it allocated %d bytes", name, spent)
	}
}

func TestPackedFilesThatClaimTooMuch(t *testing.T) {
	noise := make([]byte, 100_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // It never fails.
	// So many packed bytes could hold the first cube, and not the second.
	for _, side := range []int{400, 30_000} {
		for name, file := range packedCubes(side, noise) {
			wantCheapRefusal(t, name, file)
		}
	}
	huge := npyOf("|u1", false, []int{1 << 40}, noise)
	for _, deflate := range []bool{false, true} {
		wantCheapRefusal(t, "header.npz", archiveOf(huge, deflate, nil))
		wantCheapRefusal(t, "directory.npz", archiveOf(huge, deflate, func(h *zip.FileHeader) {
			h.UncompressedSize64 += 1<<40 - uint64(len(noise))
			h.CompressedSize64 = h.UncompressedSize64
		}))
	}
}

func TestPackedFilesThatHoldTooMuch(t *testing.T) {
	for name, file := range packedCubes(260, make([]byte, 260*260*260+1000)) {
		wantCheapRefusal(t, name, file)
	}
	// A small array is not unpacked in advance, so reading it must notice.
	for name, file := range packedCubes(2, make([]byte, 2<<20)) {
		var err error
		if spent := allocatedBy(func() { _, _, err = loadNamed(name, file, Selection{}) }); spent > 2<<20 {
			t.Errorf("%s: refusing it allocated %d bytes", name, spent)
		}
		wantRefusal(t, err, name)
	}
}

func TestPackedFilesThatTellTheTruth(t *testing.T) {
	for name, file := range packedCubes(2, []byte{0, 1, 2, 3, 4, 5, 6, 7}) {
		want := counting(8)
		if name == "fortran.npz" {
			want = []float64{0, 4, 2, 6, 1, 5, 3, 7}
		}
		if _, got, err := loadNamed(name, file, Selection{}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	slice := packed(gzip.NewWriter, make([]byte, 260*260))
	a, err := Open("a.nrrd", inMemory(fmt.Appendf(nil, gzipNRRD, 260, slices.Repeat(slice, 260))))
	if err == nil {
		err = a.Vouch()
	}
	if err != nil {
		t.Errorf("a cube of zeros: %v", err)
	}
}
