//go:build linux

package fft

import (
	"fmt"
	"strings"
	"testing"

	"tandem/e2e/internal/standin"
)

// matchNumPy transforms the cases in every way. testdata/against_numpy.py says how they are written.
func (f folder) matchNumPy(cases string) {
	f.t.Helper()
	script := func(verb string) string {
		r := f.Shell(fmt.Sprintf("%q %q %s %s", *python, f.Fixture("against_numpy.py"), verb, strings.Join(strings.Fields(cases), " ")))
		r.Expect(f.t, 0)
		return r.Stdout
	}
	f.must("render scene.toml --steps 1 " + script("make"))
	f.t.Log("\n" + script("check"))
}

func TestResultsAreNumPys(t *testing.T) {
	for name, cases := range map[string]string{
		"short": `float:1 float:2 float:3 float:4 float:5 float:7 float:8 float:16 float:60 float:343 float:1000 float:1024
			double:1 double:64 double:945`,
		"primes": `float:11 float:22 float:1025 float:65537 float:13x11x19 float:4x2053 double:4099 double:17x5:3`,
		"axes":   `float:1x1x1 float:1x9 float:2x1x5 float:9:10 float:15x4:3 float:6x10x14:2 double:6x10x14`,
		"long":   `float:2048 float:2187 float:2100x3 float:3x2100 float:16x2048 float:9x2x1029:2 double:20x1250 float:1058400`,
	} {
		t.Run(name, func(t *testing.T) { newFolder(t).matchNumPy(cases) })
	}
}

// PoCL takes a second to compile a GPU's kernel for each length, so these are few.
func TestResultsOfAGPUsKernelsAreNumPys(t *testing.T) {
	for name, c := range map[string]struct {
		faults []standin.Fault
		cases  string
	}{
		"gpu": {[]standin.Fault{standin.GPU}, "float:840x96:3"},
		// In small groups, a short axis needs several sweeps.
		"small groups": {[]standin.Fault{standin.NVIDIA, standin.GroupsStop(16)}, "double:1024x7"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			standin.Use(t, f, c.faults...)
			f.matchNumPy(c.cases)
		})
	}
}

func TestResultsAreNumPysAtManyMoreSizes(t *testing.T) {
	if !*full {
		t.Skip("it needs -full")
	}
	for size := range strings.FieldsSeq(`float:16777216 float:16777259 float:14348907 double:16777216 double:1000003
		float:4096x4096 float:8192x1024 float:1000x1000 float:1021x1021 double:2048x2048 double:4096x105
		float:512x512x64 float:16x512x512 float:210x126x75:2 double:128x128x128 float:3x1048576
		float:3125:33 float:3584:5 float:2401:7 float:4096:3 float:32:1001 float:6:1001`) {
		t.Run(size, func(t *testing.T) { newFolder(t).matchNumPy(size) })
	}
}
