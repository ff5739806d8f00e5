package volumes

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/decode"
)

func packed(e encoding, plain string) string {
	var out bytes.Buffer
	var w io.WriteCloser = gzip.NewWriter(&out)
	if e == zlibEncoding {
		w = zlib.NewWriter(&out)
	}
	_, _ = io.WriteString(w, plain) // A buffer takes everything.
	_ = w.Close()
	return out.String()
}

func encoded(e encoding, scalar elem.Scalar, bigEndian bool, values []float64) string {
	raw := make([]byte, len(values)*scalar.Size())
	for i, v := range values {
		_ = scalar.Put(raw[i*scalar.Size():], v) // The tests' values fit every type.
	}
	if bigEndian {
		decode.Swap(raw, scalar.Size())
	}
	switch e {
	case rawEncoding:
		return string(raw)
	case hexEncoding:
		return hex.EncodeToString(raw)
	case textEncoding:
		return list(values)
	}
	return packed(e, string(raw))
}

func list[T any](values []T) string { return strings.Trim(fmt.Sprint(values), "[]") }

// nifti1 is a single file with no orientation. Each edit puts a value at an offset.
func nifti1(order binary.ByteOrder, datatype int16, sizes []int, edits map[int]any, voxels string) string {
	header := make([]byte, 352)
	put := func(at int, v any) { _, _ = binary.Encode(header[at:], order, v) } // All the values have a fixed size.
	put(0, int32(348))
	put(40, int16(len(sizes)))
	for i, size := range sizes {
		put(42+2*i, int16(size))
	}
	put(70, datatype)
	put(108, float32(352))
	put(344, []byte("n+1"))
	for at, v := range edits {
		put(at, v)
	}
	return string(header) + voxels
}

func TestRoundTrip(t *testing.T) {
	types := []struct {
		scalar     elem.Scalar
		nrrd, meta string
		nifti      int16
	}{
		{elem.UChar, "Unsigned Char", "MET_UCHAR", 2}, {elem.Short, "signed short int", "MET_SHORT", 4}, {elem.UInt, "uint32_t", "MET_ULONG", 768},
		{elem.Long, "long long", "MET_LONG_LONG", 1024}, {elem.Float, "float", "MET_FLOAT_ARRAY", 16}, {elem.Double, "double", "MET_DOUBLE", 64},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 100 {
		kind, big := types[random.IntN(len(types))], random.IntN(2) == 0
		x, y, z, frames, width := 1+random.IntN(5), 1+random.IntN(5), 2+random.IntN(3), 1+random.IntN(3), 1+random.IntN(4)
		if round == 0 { // This one takes several batches.
			kind, x, y, z, frames, width = types[5], 41, 43, 7, 1, 3
		}
		voxels := x * y * z
		want := contents{Scalar: kind.scalar, Shape: []int{z, y, x}, Components: width, Steps: [3]vector{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}
		planar := make([]float64, frames*voxels*width)
		for frame := range frames {
			values := make([]float64, voxels*width)
			for i := range values {
				values[i] = float64(random.IntN(256))
				planar[(i%width*frames+frame)*voxels+i/width] = values[i]
			}
			want.Frames = append(want.Frames, values)
		}
		try := func(name, file string) {
			t.Run(fmt.Sprint(round, name), func(t *testing.T) { check(t, datasettest.InMemory(name, []byte(file)), want) })
		}

		e := []encoding{rawEncoding, gzipEncoding, textEncoding, hexEncoding}[random.IntN(4)]
		endian := map[bool]string{true: "big", false: "little"}[big]
		start := fmt.Sprintf("NRRD0004\ntype: %s\ndimension: 5\nencoding: %s\nendian: %s\n", kind.nrrd, e, endian)
		try("first.nrrd", start+fmt.Sprintf("sizes: %s\nkinds: vector space space space time\n\n", list([]int{width, x, y, z, frames}))+
			encoded(e, kind.scalar, big, slices.Concat(want.Frames...)))
		try("last.nrrd", start+fmt.Sprintf("sizes: %s\nkinds: space space space time vector\n\n", list([]int{x, y, z, frames, width}))+
			encoded(e, kind.scalar, big, planar))

		e = []encoding{rawEncoding, zlibEncoding, textEncoding}[random.IntN(3)]
		try(".mha", fmt.Sprintf("NDims = 4\nDimSize = %s\nElementType = %s\nElementNumberOfChannels = %d\nElementByteOrderMSB = %t\n"+
			"BinaryData = %t\nCompressedData = %t\nElementDataFile = LOCAL\n", list([]int{x, y, z, frames}), kind.meta, width, big, e != textEncoding, e == zlibEncoding)+
			encoded(e, kind.scalar, big, slices.Concat(want.Frames...)))

		order := map[bool]binary.ByteOrder{true: binary.BigEndian, false: binary.LittleEndian}[big]
		file := nifti1(order, kind.nifti, []int{x, y, z, frames, width}, map[int]any{252: int16(1)}, encoded(rawEncoding, kind.scalar, big, planar))
		try(".nii", file)
		try(".nii.gz", packed(gzipEncoding, file))
	}
}

func TestReadingHoldsLittleMemory(t *testing.T) {
	const bytes = 256 * 256 * 32 * 3 * 2
	planes := nifti1(binary.BigEndian, 4, []int{256, 256, 32, 1, 3}, map[int]any{112: float32(2)}, strings.Repeat("\x00", bytes))
	for name, file := range map[string]string{
		"scaled.nii.gz": packed(gzipEncoding, planes),
		"text.nrrd":     "NRRD0004\ntype: double\ndimension: 2\nsizes: 1024 512\nencoding: text\n\n" + strings.Repeat("1.25\n", 1024*512),
	} {
		src := datasettest.InMemory(name, []byte(file))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		r, err := firstArray(t, src).Open()
		if err != nil {
			t.Fatal(err)
		}
		n, err := io.Copy(io.Discard, r)
		runtime.ReadMemStats(&after)
		if used := int64(after.TotalAlloc - before.TotalAlloc); err != nil || r.Close() != nil || used > min(n/2, 4<<20) {
			t.Errorf("%s: reading %d bytes took %d of memory, with the error %v", name, n, used, err)
		}
	}
}
