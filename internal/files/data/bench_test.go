//go:build unix

package data

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
	"tandem/internal/files/decode"
)

// BenchmarkLoad opens a file of random values, allocates a buffer and reads the one into the other:
// points into float4, and a volume into float. x-buffer is all that Go allocates, as a multiple of that
// buffer. It counts garbage and misses what C allocates, so on Linux x-peak is the growth of resident memory.
// cpu-s is the user and system time, which other work on the machine changes less than the clock's.
func BenchmarkLoad(b *testing.B) {
	b.Run("points", func(b *testing.B) {
		benchmarkRows(b)
		benchmarkWritten(b, "plain.npy stored.npz deflate.npz raw.vtp binary.vtk text.vtk contiguous.h5 gzip.h5", 4, 1e6, 1e7)
	})
	b.Run("volume", func(b *testing.B) {
		benchmarkWritten(b, "plain.npy fortran.npy stored.npz deflate.npz fortran.npz fortran-deflate.npz raw.vti base64.vti zlib.vti binary.vtk text.vtk "+
			"contiguous.h5 gzip.h5 raw.nrrd gzip.nrrd raw.mha zlib.mha raw.nii gzip.nii.gz mirrored.nii upturned.nii", 1, 160, 344)
	})
}

// benchmarkWritten loads the same values from files that Python writes. A size counts points, or the voxels along a cube's side.
func benchmarkWritten(b *testing.B, names string, width int, sizes ...int) {
	for name := range strings.FieldsSeq(names) {
		for _, size := range sizes {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				path := filepath.Join(b.TempDir(), name)
				datasettest.Python(b, "testdata/write_large.py", path, strconv.Itoa(size))
				benchmarkLoad(b, path, width)
			})
		}
	}
}

// benchmarkRows loads points from files that are a header and then rows.
func benchmarkRows(b *testing.B) {
	const ply = "ply\nformat %s 1.0\nelement vertex %%d\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
	const dump = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n%d\nITEM: BOX BOUNDS pp pp pp\n-1e3 1e3\n-1e3 1e3\n-1e3 1e3\nITEM: ATOMS id type x y z\n"
	npy := func(descr, fortran string) func(int) string {
		return func(n int) string {
			return string(npyFile(1, fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%d, 3)}\n", descr, fortran, n), nil))
		}
	}
	header := func(format string) func(int) string { return func(n int) string { return fmt.Sprintf(format, n) } }
	float := func(order binary.AppendByteOrder) func([]byte, float64, int) []byte {
		return func(out []byte, v float64, _ int) []byte {
			return order.AppendUint32(out, math.Float32bits(float32(v)))
		}
	}
	double := func(out []byte, v float64, _ int) []byte {
		return binary.LittleEndian.AppendUint64(out, math.Float64bits(v))
	}
	text := func(verb byte, digits int) func([]byte, float64, int) []byte {
		return func(out []byte, v float64, i int) []byte {
			return append(strconv.AppendFloat(out, v, verb, digits, 64), ",,\n"[i%3])
		}
	}
	words := func(lead func(row int) []byte) func([]byte, float64, int) []byte {
		return func(out []byte, v float64, i int) []byte {
			if i%3 == 0 {
				out = append(out, lead(i/3)...)
			}
			return append(strconv.AppendFloat(out, v, 'f', 6, 64), "  \n"[i%3])
		}
	}
	always := func(word string) func(int) []byte { return func(int) []byte { return []byte(word) } }
	var points int
	shuffledID := func(row int) []byte { return fmt.Append(nil, row*618_033%points+1, " 1 ") } // The factor is prime to any power of ten.
	for _, format := range []struct {
		name   string
		header func(points int) string
		value  func(out []byte, v float64, i int) []byte
	}{
		{"little.ply", header(fmt.Sprintf(ply, plyLittle)), float(binary.LittleEndian)},
		{"big.ply", header(fmt.Sprintf(ply, plyBig)), float(binary.BigEndian)},
		{"float32.npy", npy("<f4", "False"), float(binary.LittleEndian)},
		{"float64.npy", npy("<f8", "False"), double},
		{"fortran.npy", npy("<f8", "True"), double},
		{"6-decimals.csv", header("# %d points\nx,y,z\n"), text('f', 6)},
		{"savetxt.csv", header("# %d points\nx,y,z\n"), text('e', 18)},
		{"atoms.xyz", header("%d\nargon\n"), words(always("Ar "))},
		{"shuffled.lammpstrj", header(dump), words(shuffledID)},
		{"vertices.obj", header("# %d vertices\n"), words(always("v "))},
	} {
		for _, points = range []int{1e6, 1e7} {
			b.Run(fmt.Sprint(format.name, "/", points), func(b *testing.B) {
				path := filepath.Join(b.TempDir(), format.name)
				writePoints(b, path, format.header(points), points, format.value)
				benchmarkLoad(b, path, 4)
			})
		}
	}
}

func writePoints(b *testing.B, path, header string, points int, value func([]byte, float64, int) []byte) {
	f, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer f.Close()
	w, random := bufio.NewWriterSize(f, 1<<20), rand.New(rand.NewPCG(1, 2))
	fmt.Fprint(w, header)
	for i := range 3 * points {
		_, _ = w.Write(value(w.AvailableBuffer(), 100*random.NormFloat64(), i)) // Flush has the error
	}
	if err := errors.Join(w.Flush(), f.Sync()); err != nil {
		b.Fatal(err)
	}
}

func benchmarkLoad(b *testing.B, path string, width int) {
	var before, after runtime.MemStats
	var seconds, peak float64
	var bytes int
	runtime.ReadMemStats(&before)
	for b.Loop() {
		b.StopTimer()
		debug.FreeOSMemory()
		_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // Linux then forgets its peak. No other system has one to read.
		resident, start := peakResident(), cpuSeconds(b)
		b.StartTimer()
		bytes = loadBuffer(b, path, width)
		seconds += cpuSeconds(b) - start
		peak = max(peak, peakResident()-resident)
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*bytes), "x-buffer")
	b.ReportMetric(seconds/float64(b.N), "cpu-s/op")
	if peak > 0 {
		b.ReportMetric(peak/float64(bytes), "x-peak")
	}
}

// loadBuffer takes the steps that a scene does, and returns the buffer's size.
func loadBuffer(b *testing.B, path string, width int) int {
	series, err := OpenSeries(Request{Source: dataset.OnDisk(path)})
	if err != nil {
		b.Fatal(err)
	}
	a, err := series.Open(Selection{Orient: true, For: Buffer{Width: width}})
	if err != nil {
		b.Fatal(err)
	}
	to := whole(elem.Float, min(width, 3))
	to.Type.Width = width
	if !a.IsBare() {
		to.Stride, to.Columns = a.Shape[len(a.Shape)-1], a.DefaultColumns(width)
	}
	if err := a.Vouch(); err != nil {
		b.Fatal(err)
	}
	buffer := make([]byte, decode.Count(a.Shape)/to.Stride*to.Type.Size())
	if err := a.Read(buffer, to); err != nil {
		b.Fatal(err)
	}
	return len(buffer)
}

// peakResident is in bytes, or 0 where the system does not say.
func peakResident() float64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, _ = fmt.Sscan(line, &kilobytes)
	return 1024 * kilobytes
}

func cpuSeconds(b *testing.B) float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
