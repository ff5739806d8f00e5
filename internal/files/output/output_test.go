package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/fault"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if got, err := os.ReadDir(dir); err != nil || len(got) != want {
		t.Errorf("%s holds %v (%v), want %d entries", dir, got, err, want)
	}
}

func TestCheckLeavesNothingAndWriteMakesFolders(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a", "b", "out")
	must(t, Check(path))
	wantEntries(t, dir, 0)
	must(t, Write(path, text("one")))
	must(t, Check(path))
	wantFile(t, path, "one")
	wantEntries(t, filepath.Dir(path), 1)
}

func TestFailureKeepsTheEarlierFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	must(t, Write(path, text("old")))
	err := Write(path, func(w io.Writer) error {
		return errors.Join(text(strings.Repeat("new", 1<<16))(w), errors.New("gave up"))
	})
	if fault.ExitCode(err) != 1 || !strings.Contains(err.Error(), "gave up") {
		t.Errorf("got %v", err)
	}
	wantFile(t, path, "old")
	wantEntries(t, dir, 1)
}

func TestLinkIsFollowedAndModeKept(t *testing.T) {
	dir := t.TempDir()
	link, file := filepath.Join(dir, "link"), filepath.Join(dir, "file")
	must(t, os.Symlink("file", link))
	must(t, Write(link, text("one")))
	must(t, os.Chmod(file, 0o600))
	must(t, Write(link, text("two")))
	wantFile(t, file, "two")
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the mode was not kept: %v, %v", info, err)
	}
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	must(t, Write(dir+"/file", text("x")))
	must(t, os.Symlink("loop", dir+"/loop"))
	paths := []string{"", dir, dir + "/new/", dir + "/file/below", dir + "/loop", dir + "/" + strings.Repeat("n", 300)}
	if os.Geteuid() > 0 { // root may write anywhere
		must(t, os.Mkdir(dir+"/shut", 0o555))
		must(t, os.Chmod(dir+"/file", 0o444))
		paths = append(paths, dir+"/shut/a/b", dir+"/file")
	}
	for _, path := range paths {
		for _, err := range []error{Check(path), Write(path, text("y"))} {
			e, ok := errors.AsType[*fault.Error](err)
			if !ok || e.Kind != fault.Failed || e.Pos.File != path || e.Fix == "" || strings.Contains(e.What, ".tmp") {
				t.Errorf("%q: got %v", path, err)
			}
		}
	}
	wantFile(t, dir+"/file", "x")
}
