package output

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFileShowsOnlyWhenCommitted(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	must(t, Write(path, text("old")))
	for _, want := range []string{"old", "new"} {
		f, err := Create(path)
		must(t, err)
		must(t, text("new")(f))
		wantFile(t, path, "old")
		if f.nameless {
			wantEntries(t, dir, 1)
		}
		if want == "new" {
			must(t, f.Commit())
		}
		f.Discard()
		wantFile(t, path, want)
		wantEntries(t, dir, 1)
	}
}

func TestConfineFollowsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("in/sub", 0o777))
	must(t, os.Mkdir("out", 0o777))
	for link, target := range map[string]string{"alias": "in", "in/away": "../out", "in/unborn": "../out/new", "in/near": "sub/new"} {
		must(t, os.Symlink(target, link))
	}
	for path, inside := range map[string]bool{
		"in/a": true, "alias/new/deep/a": true, "in/near": true, "in/sub/../a": true,
		"in": false, "in/../a": false, "in/away/a": false, "in/away/new/a": false, "in/unborn": false, "in/away/../a": false, "inner/a": false,
	} {
		if err := Confine("alias", path); inside != (err == nil) {
			t.Errorf("%s: %v", path, err)
		}
	}
	if Confine("", "in/a") != nil || Confine("", "../a") == nil {
		t.Error("no folder should mean the working one")
	}
}
