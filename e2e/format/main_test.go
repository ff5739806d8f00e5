//go:build linux

// Package format tests the scene format and the commands through the real binary.
package format

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// box is a sandbox that holds a copy of testdata.
type box struct {
	*harness.Sandbox
	t *testing.T
}

// newBox also makes the test a parallel one.
func newBox(t *testing.T) box {
	t.Helper()
	t.Parallel()
	b := box{harness.New(t), t}
	b.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0") // or each size of range costs a compilation
	if err := os.CopyFS(b.Path("."), os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return b
}

// using is a [program] of one source, on one line.
func using(source string) string { return `program.sources = ["` + source + `"]` + "\n" }

// render writes scene.toml and runs it. The flags are separated by blanks.
func (b box) render(scene, flags string) {
	b.t.Helper()
	b.Write("scene.toml", scene)
	b.must("render scene.toml " + flags)
}

func (b box) must(command string) harness.Result {
	b.t.Helper()
	return b.MustRun(strings.Fields(command)...)
}

// fails runs a command that must exit with code, and say each of words.
func (b box) fails(code int, command string, words ...string) harness.Result {
	b.t.Helper()
	r := b.Run(strings.Fields(command)...)
	if r.Code != code {
		b.t.Errorf("tandem %s: exit %d, want %d\n%s%s", command, r.Code, code, r.Stdout, r.Stderr)
	}
	b.t.Logf("tandem %s\n%s%s", command, r.Stdout, r.Stderr)
	b.says(r.Stdout+r.Stderr, words...)
	return r
}

func (b box) says(text string, words ...string) {
	b.t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			b.t.Errorf("%q is missing from:\n%s", word, text)
		}
	}
}

func (b box) exists(name string) bool {
	_, err := os.Stat(b.Path(name))
	return err == nil
}

// holds compares a .npy file's values exactly.
func (b box) holds(name string, want ...float64) {
	b.t.Helper()
	if got := b.Array(name).Values; !slices.Equal(got, want) {
		b.t.Errorf("%s holds %v, want %v", name, got, want)
	}
}

func (b box) near(what string, got, want, tolerance float64) {
	b.t.Helper()
	if !harness.Near(got, want, tolerance) {
		b.t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func (b box) allNear(what string, got, want []float64, tolerance float64) {
	b.t.Helper()
	if !slices.EqualFunc(got, want, func(g, w float64) bool { return harness.Near(g, w, tolerance) }) {
		b.t.Errorf("%s is not within %v:\n got %.6g\nwant %.6g", what, tolerance, got[:min(len(got), 64)], want[:min(len(want), 64)])
	}
}

// report is one scene of --report, with the names that scripts rely on.
type report struct {
	Title, Device, Renderer, Interop string
	Steps                            int
	Probes                           map[string]*float64
	Memory                           struct {
		Total int64 `json:"total_bytes"`
		Items []struct {
			Name  string
			Bytes int64
		}
	}
	Windows []struct {
		Title  string
		Frames int
	}
}

// report reads report.json.
func (b box) report() report {
	b.t.Helper()
	const name = "report.json"
	var file struct{ Scenes []report }
	b.JSON(name, &file)
	if len(file.Scenes) != 1 {
		b.t.Fatalf("%s has %d scenes", name, len(file.Scenes))
	}
	return file.Scenes[0]
}

// probe is NaN where the report has null.
func (r report) probe(name string) float64 {
	if v := r.Probes[name]; v != nil {
		return *v
	}
	return math.NaN()
}

func (b box) shaped(name, kind, shape string) {
	b.t.Helper()
	if a := b.Array(name); a.Kind != kind || a.Shape != shape {
		b.t.Errorf("%s is %s (%s), want %s (%s)", name, a.Kind, a.Shape, kind, shape)
	}
}

// counting is 0, 1, 2 and so on.
func counting(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i)
	}
	return values
}
