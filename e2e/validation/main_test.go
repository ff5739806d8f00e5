//go:build linux

// Package validation holds the built-in scenes, through the real binary, to answers known without Tandem.
// docs/validation.md describes its flags.
package validation

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/validation"
)

var (
	full    = flag.Bool("full", false, "run the full sizes, and draw each run's last state")
	interop = flag.String("interop", "auto", "with -full, tandem's --interop")
	results = flag.String("results", "", "a `folder` for the measured figures and curves")
)

func TestMain(m *testing.M) { harness.Main(m) }

// sized picks between a setting for make test and one for -full.
func sized[T any](quick, whole T) T {
	if *full {
		return whole
	}
	return quick
}

// lab is a sandbox that records what its test measures.
type lab struct {
	*harness.Sandbox
	t      *testing.T
	scene  string // of the last run
	record validation.Record
}

// newLab also makes the test a parallel one.
func newLab(t *testing.T) *lab {
	t.Helper()
	t.Parallel()
	l := &lab{Sandbox: harness.New(t), t: t, record: validation.Record{Full: *full}}
	if *full { // NVIDIA shares only with a context of its own display; no window is shown there
		l.Setenv("DISPLAY", os.Getenv("DISPLAY"))
	}
	t.Cleanup(l.writeRecord)
	return l
}

// run is one tandem render.
type run struct {
	scene string // a built-in one, or a file of the sandbox
	steps int
	set   map[string]any    // steps_per_frame among them sets how often the probes are sampled
	load  map[string]string // a file of the sandbox for each buffer, as from WriteArray
	save  []string
}

// outcome is what a run wrote.
type outcome struct {
	saved  map[string][]float64
	probes map[string][]float64 // every sample, with "step" and "time"
}

// last is a probe's value at the end of the run.
func (o outcome) last(probe string) float64 { return o.probes[probe][len(o.probes[probe])-1] }

func (l *lab) run(r run) outcome {
	l.t.Helper()
	args := []string{"render", r.scene, "--steps", strconv.Itoa(r.steps), "--probes", "probes.csv", "--report", "report.json"}
	args = append(append(args, pairs("--set", r.set)...), pairs("--load", r.load)...)
	for _, name := range r.save {
		args = append(args, "--save", name+"=saved/"+name+".npy")
	}
	if *full { // only a run that draws keeps its buffers in OpenGL
		args = append(args, "--interop", *interop, "--size", "320x180", "-o", "last.png")
	}
	l.MustRun(args...)

	report := l.report()
	l.scene, l.record.Device, l.record.Interop = r.scene, report.Device, report.Interop
	o := outcome{saved: map[string][]float64{}, probes: l.columns("probes.csv")}
	for _, name := range r.save {
		o.saved[name] = l.Array("saved/" + name + ".npy").Values
	}
	return o
}

type report struct{ Device, Interop string }

// report reads report.json.
func (l *lab) report() report {
	l.t.Helper()
	var file struct{ Scenes []report }
	l.JSON("report.json", &file)
	return file.Scenes[0]
}

// pairs repeats a flag for each NAME=VALUE.
func pairs[T any](flag string, values map[string]T) (args []string) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		args = append(args, flag, fmt.Sprint(name, "=", values[name]))
	}
	return args
}

// columns reads a CSV file of numbers by the names in its first row. Lines that start with # are comments.
func (l *lab) columns(name string) map[string][]float64 {
	l.t.Helper()
	reader := csv.NewReader(bytes.NewReader(l.Read(name)))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		l.t.Fatalf("%s has %d rows: %v", name, len(rows), err)
	}
	columns := map[string][]float64{}
	for _, row := range rows[1:] {
		for i, text := range row {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil {
				l.t.Fatalf("%s: %v", name, err)
			}
			columns[rows[0][i]] = append(columns[rows[0][i]], value)
		}
	}
	return columns
}
