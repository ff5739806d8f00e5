//go:build unix

package data

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"

	"tandem/internal/elem"
)

// BenchmarkLoad opens a file of random points, allocates a float4 buffer and reads the one into
// the other. x-buffer is all that it allocates, as a multiple of that buffer, and so bounds the peak.
// cpu-s is the user and system time, which other work on the machine changes less than the clock's.
func BenchmarkLoad(b *testing.B) {
	const ply = "ply\nformat %s 1.0\nelement vertex %%d\nproperty float x\nproperty float y\nproperty float z\nend_header\n"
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
		return func(out []byte, v float64, column int) []byte {
			return append(strconv.AppendFloat(out, v, verb, digits, 64), ",,\n"[column])
		}
	}
	for _, format := range []struct {
		name   string
		header func(points int) string
		value  func(out []byte, v float64, column int) []byte
	}{
		{"little.ply", header(fmt.Sprintf(ply, plyLittle)), float(binary.LittleEndian)},
		{"big.ply", header(fmt.Sprintf(ply, plyBig)), float(binary.BigEndian)},
		{"float32.npy", npy("<f4", "False"), float(binary.LittleEndian)},
		{"float64.npy", npy("<f8", "False"), double},
		{"fortran.npy", npy("<f8", "True"), double},
		{"6-decimals.csv", header("# %d points\nx,y,z\n"), text('f', 6)},
		{"savetxt.csv", header("# %d points\nx,y,z\n"), text('e', 18)},
	} {
		for _, points := range []int{1e6, 1e7} {
			b.Run(fmt.Sprint(format.name, "/", points), func(b *testing.B) {
				path := filepath.Join(b.TempDir(), format.name)
				writePoints(b, path, format.header(points), points, format.value)
				benchmarkLoad(b, path, points)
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
		_, _ = w.Write(value(w.AvailableBuffer(), 100*random.NormFloat64(), i%3)) // Flush has the error
	}
	if err := errors.Join(w.Flush(), f.Sync()); err != nil {
		b.Fatal(err)
	}
}

func benchmarkLoad(b *testing.B, path string, points int) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := cpuSeconds(b)
	for b.Loop() {
		a, err := Open(path, func() (fs.File, error) { return os.Open(path) })
		if err == nil {
			err = a.Read(make([]byte, 16*points), Layout{Type: elem.Type{Scalar: elem.Float, Width: 4}, Columns: []int{0, 1, 2}, Stride: 3})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	runtime.ReadMemStats(&after)
	b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*16*points), "x-buffer")
	b.ReportMetric((cpuSeconds(b)-start)/float64(b.N), "cpu-s/op")
}

func cpuSeconds(b *testing.B) float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
