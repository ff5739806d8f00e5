//go:build linux

// Package output tests what Tandem writes, with other programs as its readers.
package output

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// bench is a sandbox with the scene walk.toml in it.
type bench struct {
	*harness.Sandbox
	t *testing.T
}

// newBench also makes the test a parallel one.
func newBench(t *testing.T) bench {
	t.Parallel()
	b := bench{harness.New(t), t}
	b.Software()
	b.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0") // or each size of range costs a compilation
	b.Config(settings)
	b.bring("walk.toml", "walk.cl")
	return b
}

const settings = "interop = 'copy'\n"

func (b bench) bring(fixtures ...string) {
	for _, name := range fixtures {
		b.Write(name, string(b.Read(b.Fixture(name))))
	}
}

// render takes arguments that are separated by blanks, and then those that are not.
func (b bench) render(words string, more ...string) harness.Result {
	b.t.Helper()
	return b.start(words, more...).Wait()
}

func (b bench) start(words string, more ...string) *harness.Process {
	return b.Start(append(strings.Fields("render "+words), more...)...)
}

func (b bench) must(words string, more ...string) harness.Result {
	b.t.Helper()
	r := b.render(words, more...)
	r.Expect(b.t, 0)
	return r
}

// edit replaces text in a file.
func (b bench) edit(name, old, with string) {
	b.Write(name, strings.ReplaceAll(string(b.Read(name)), old, with))
}

func (b bench) same(first, second string) {
	b.t.Helper()
	if x, y := b.Read(first), b.Read(second); !bytes.Equal(x, y) {
		b.t.Errorf("%s and %s differ:\n%.900q\n%.900q", first, second, x, y)
	}
}

func (b bench) exists(name string) bool {
	_, err := os.Stat(b.Path(name))
	return err == nil
}

// holds wants a folder to have these files, and no other.
func (b bench) holds(dir string, want ...string) {
	b.t.Helper()
	entries, err := os.ReadDir(b.Path(dir))
	var got []string
	for _, e := range entries {
		got = append(got, e.Name())
	}
	if err != nil || !slices.Equal(got, want) {
		b.t.Errorf("%s holds %q (%v), want %q", dir, got, err, want)
	}
}

// tool runs another program in the sandbox's folder, and gives its output.
func (b bench) tool(name string, args ...string) []byte {
	b.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = b.Path("."), &stderr
	out, err := cmd.Output()
	if err != nil {
		b.t.Fatalf("%s: %v (scripts/setup test installs the readers)\n%s%s", name, err, out, &stderr)
	}
	return out
}
