package starter

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/render"
)

func TestCopiesDifferOnlyInTheirPaths(t *testing.T) {
	for _, name := range scene.Builtins() {
		dir := filepath.Join(t.TempDir(), "mine")
		if _, err := Write(dir, name); err != nil {
			t.Fatal(err)
		}
		file := scene.File{Path: filepath.Join(dir, "mine.toml")}
		plan, err := plan.Load(file, plan.Options{Layers: render.LayerTypes()})
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range plan.Tests {
			if test.Image != nil && !test.Image.Exists() {
				t.Errorf("the copy of %s lacks %s", name, test.Image)
			}
		}
		got, _ := file.Read()
		original, _ := scene.Builtin(name).Read()
		if want := "#:schema ./tandem.schema.json\n" + strings.ReplaceAll(string(original), `"../kernels/`, `"`); string(got) != want {
			t.Errorf("the copy of %s is:\n%s", name, got)
		}
	}
}

func gather(text string) (*bundle, string, error) {
	files := fstest.MapFS{"s/scene.toml": {Data: []byte(text)}}
	for _, name := range []string{"k/sub/b.h", "k/tandem/random.h", "other/a.cl", "s/data/u.npy", "s/v.npy", "s/f.glsl"} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	files["k/a.cl"] = &fstest.MapFile{Data: []byte("#include \"sub/b.h\"\n#include \"tandem/random.h\"\n#include \"a.cl\"")}
	b := &bundle{read: func(file string) ([]byte, error) { return fs.ReadFile(files, file) }, rename: func(file string) string { return file }}
	text, err := b.gather("s/scene.toml")
	return b, text, err
}

func TestGatherFindsEveryKindOfFile(t *testing.T) {
	const text = `program.sources = "../k/a.cl" # why
params.file = "no file"
buffers.u.file = "data/u.npy"
layers = [{ fragment = "f.glsl" }]
tests = [{ load.u = "v.npy" }]`
	b, got, err := gather(text)
	if err != nil || got != strings.Replace(text, "../k/", "", 1) || !slices.Equal(b.names, []string{"a.cl", "sub/b.h", "data/u.npy", "f.glsl", "v.npy"}) {
		t.Errorf("it gathers %v, %v:\n%s", b.names, err, got)
	}
	for sources, want := range map[string]string{`["../k/a.cl", "../other/a.cl"]`: "no room", `"gone.cl"`: "gone.cl"} {
		if _, _, err := gather("program.sources = " + sources); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", sources, err, want)
		}
	}
}

func TestRefusalsLeaveNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := fill(".", map[string][]byte{"file": []byte("mine"), "full/full.toml": []byte("mine")}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ dir, from, want string }{
		{"file", "", "exists already"}, {"full/", "", "exists already"}, {"gone/a", "", "no folder gone"},
		{".", "", "cannot name"}, {"-a", "", "cannot name"}, {"a.toml", "", "Leave out"}, {"config", "", "another name"},
		{"a", "nbdoy", `mean "nbody"`},
	} {
		if _, err := Write(c.dir, c.from); fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s from %q gives %v, want %q", c.dir, c.from, err, c.want)
		}
	}
	// One name cannot be both a file and a folder, so this fails half way.
	if err := create("half", map[string][]byte{"a": nil, "a/b": nil}); fault.ExitCode(err) != 1 || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("a failed write gives %v", err)
	}
	entries, _ := os.ReadDir(".")
	file, _ := os.ReadFile("file")
	full, _ := os.ReadFile("full/full.toml")
	if len(entries) != 2 || string(file)+string(full) != "minemine" {
		t.Errorf("there remain %v, with %q and %q", entries, file, full)
	}
}
