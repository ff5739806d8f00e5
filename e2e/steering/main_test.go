//go:build linux

// Package steering tests, through the real binary, how values from the device steer a run.
package steering

import (
	"os"
	"slices"
	"strconv"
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
	b.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0") // Otherwise each size of range costs a compilation.
	if err := os.CopyFS(b.Path("."), os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	return b
}

// expect runs a command whose arguments are separated by blanks. It must exit with code, and write each pattern.
func (b box) expect(code int, command string, patterns ...string) {
	b.t.Helper()
	b.Run(strings.Fields(command)...).Expect(b.t, code, patterns...)
}

// variant writes scene.toml: the lines of first, and then decay.toml without its own dt, if first has one.
func (b box) variant(first string) {
	scene := string(b.Read("decay.toml"))
	if strings.HasPrefix(first, "dt =") {
		scene = strings.Replace(scene, "dt =", "# dt =", 1)
	}
	b.Write("scene.toml", first+"\n"+scene)
}

// column reads a column of a CSV file of probes.
func (b box) column(file, name string) (values []float64) {
	b.t.Helper()
	lines := strings.Fields(string(b.Read(file)))
	i := slices.Index(strings.Split(lines[0], ","), name)
	for _, line := range lines[1:] {
		v, err := strconv.ParseFloat(strings.Split(line, ",")[i], 64)
		if err != nil {
			b.t.Fatal(err)
		}
		values = append(values, v)
	}
	return values
}

func (b box) allNear(what string, got, want []float64, tolerance float64) {
	b.t.Helper()
	if !slices.EqualFunc(got, want, func(g, w float64) bool { return harness.Near(g, w, tolerance) }) {
		b.t.Errorf("%s is not within %v:\n got %v\nwant %v", what, tolerance, got, want)
	}
}

// steps reads the number of steps from report.json.
func (b box) steps() int {
	b.t.Helper()
	var file struct{ Scenes []struct{ Steps int } }
	b.JSON("report.json", &file)
	return file.Scenes[0].Steps
}
