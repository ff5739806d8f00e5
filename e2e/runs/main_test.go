//go:build linux

// Package runs tests that a run loses nothing, however it is stopped and resumed.
//
// The right answers come from the scenes themselves: the mean of count.toml is its number of
// steps, and a picture of dial.toml shows its step in binary.
package runs

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) {
	// The command line can still give other values.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "16")
	_ = flag.Set("rapid.nofailfile", "true")
	harness.Main(m)
}

// forever is a number of steps that no test waits for.
const forever = " --steps 2000000000"

const settings = "interop = 'copy'\nwindow.panel = false\n"

// folder is a sandbox with some of the files of testdata in it.
type folder struct {
	*harness.Sandbox
	t        testing.TB
	fixtures []string
}

// newFolder also makes the test a parallel one.
func newFolder(t *testing.T, fixtures ...string) folder {
	t.Parallel()
	return folderFor(t, fixtures...)
}

func folderFor(t testing.TB, fixtures ...string) folder {
	f := folder{harness.New(t), t, fixtures}
	f.Software()
	f.Setenv("POCL_WORK_GROUP_SPECIALIZATION", "0") // Otherwise each size of range costs a compilation.
	f.Under("env", "--default-signal")              // The tests themselves may run under nohup.
	f.Config(settings)
	for _, name := range fixtures {
		f.copy(f.Fixture(name), name)
	}
	return f
}

// start takes arguments of render that are separated by blanks, and then those that are not.
func (f folder) start(words string, more ...string) *harness.Process {
	return f.Start(append(strings.Fields("render "+words), more...)...)
}

func (f folder) render(words string, more ...string) harness.Result {
	f.t.Helper()
	return f.start(words, more...).Wait()
}

func (f folder) must(words string, more ...string) harness.Result {
	f.t.Helper()
	r := f.render(words, more...)
	r.Expect(f.t, 0)
	return r
}

// await fails at once if the process ends first.
func (f folder) await(p *harness.Process, what string, cond func() bool) {
	f.t.Helper()
	harness.Eventually(f.t, what, func() bool {
		ended := p.Exited()
		met := cond()
		if ended && !met {
			f.t.Fatalf("%s ended before %s:\n%s", p, what, p.Stderr())
		}
		return met
	})
}

func (f folder) awaitFile(p *harness.Process, name string) {
	f.t.Helper()
	f.await(p, "the file "+name, func() bool { return f.exists(name) })
}

func (f folder) text(name string) string {
	f.t.Helper()
	return string(f.Read(name))
}

func (f folder) copy(from, to string) { f.Write(to, f.text(from)) }

func (f folder) edit(name, old, with string) {
	f.t.Helper()
	if !strings.Contains(f.text(name), old) {
		f.t.Fatalf("%s has no %q", name, old)
	}
	f.Write(name, strings.ReplaceAll(f.text(name), old, with))
}

func (f folder) exists(name string) bool {
	_, err := os.Stat(f.Path(name))
	return err == nil
}

func (f folder) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) expectText(name, want string) {
	f.t.Helper()
	if got := f.text(name); got != want {
		f.t.Errorf("%s holds\n%.900q, want\n%.900q", name, got, want)
	}
}

func (f folder) expectSame(name, other string) {
	f.t.Helper()
	f.expectText(name, f.text(other))
}

// written lists the files and the empty folders below a folder, hidden ones too, but not the fixtures.
func (f folder) written(dir string) (names []string) {
	f.t.Helper()
	root := os.DirFS(f.Path(dir))
	f.check(fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || slices.Contains(f.fixtures, filepath.Join(dir, name)) {
			return err
		}
		if children, _ := fs.ReadDir(root, name); !entry.IsDir() || len(children) == 0 {
			names = append(names, name)
		}
		return nil
	}))
	return names
}

// expectFiles wants these files beside the fixtures, and no other.
func (f folder) expectFiles(want ...string) {
	f.t.Helper()
	got := f.written(".")
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		f.t.Errorf("the folder holds %q, want %q", got, want)
	}
}

// tool runs another program in the folder, and gives its output. It must have no complaint.
func (f folder) tool(name string, args ...string) []byte {
	f.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(name, args...)
	cmd.Dir = f.Path(".")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		f.t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return out
}
