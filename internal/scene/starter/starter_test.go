package starter

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tandem/internal/engine"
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
	b := &bundle{read: func(file scene.File) ([]byte, error) { return fs.ReadFile(files, file.Path) }, rename: func(file string) string { return file }}
	text, err := b.gather(scene.File{Path: "s/scene.toml", Builtin: true})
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

func TestACopyOfAChildNeedsNothingOutsideItsFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	originals := map[string]string{
		"old/child/child.toml": `#:schema ./tandem.schema.json
extends = "../middle.toml"
program = { sources = ["../lib/a.cl"], code = '#include "../common.h"' }
buffers.table.file = "own.csv"
step = [{ kernel = "../lib/a.cl:k", over = 1 }]
tests = [{ image = "not-yet.png" }]`,
		"old/middle.toml": `extends = "gray-scott"
program = { options = "-I inc", defines = ['MODEL="model.h"'] }
buffers.table = { type = "float", file = "table.csv" }`,
		"old/lib/a.cl":      "#include <deep.h>\n#include MODEL\n#include \"../common.h\"\n#include \"tandem/random.h\"",
		"old/inc/deep.h":    "#include \"../common.h\"",
		"old/inc/model.h":   "",
		"old/common.h":      "#pragma once",
		"old/table.csv":     "1\n",
		"old/child/own.csv": "2\n",
	}
	for name, text := range originals {
		if err := fill(".", map[string][]byte{name: []byte(text)}); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Write("mine", "old/child"); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll("old"); err != nil {
		t.Fatal(err)
	}
	p, err := plan.Load(scene.File{Path: "mine/mine.toml"}, plan.Options{Layers: render.LayerTypes()})
	if err != nil {
		t.Fatal(err)
	}
	var files []string
	for _, file := range engine.FilesOf(p) {
		if !strings.HasPrefix(file.String(), "builtin:kernels/tandem/") {
			files = append(files, filepath.ToSlash(file.String()))
		}
	}
	slices.Sort(files)
	const want = "mine/a.cl mine/common.h mine/deep.h mine/middle/gray-scott/gray-scott.cl " +
		"mine/middle/gray-scott/gray-scott.toml mine/middle/middle.toml mine/mine.toml mine/model.h mine/own.csv"
	if got := strings.Join(slices.Compact(files), " "); got != want {
		t.Errorf("the copy reads %s", got)
	}
	if text, _ := p.File.Read(); strings.Count(string(text), "#:schema") != 1 || !strings.Contains(string(text), `"a.cl:k"`) {
		t.Errorf("the copy is:\n%s", text)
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

func TestAMovedSceneNamesTheSameFiles(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a/k.cl": "#include \"far.h\"\nkernel void k() {}", "a/near.h": "", "a/inc/far.h": "", "a/u.csv": "1\n2\n", "a/base/base.toml": "title = 'Base'",
		"a/s.toml": "extends = 'base'\nprogram = { sources = 'k.cl', code = '#include \"near.h\"', options = '-DX -I inc' }  # Kept.\n" +
			"buffers.u = { type = 'float', file = 'u.csv' }\nstep = [{ kernel = 'k.cl:k', over = 1 }]\n",
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	from, to := scene.File{Path: filepath.Join(dir, "a", "s.toml")}, scene.File{Path: filepath.Join(dir, "copy.toml")}
	original, _ := from.Read()
	text, err := Move(string(original), from, dir)
	if err := errors.Join(err, os.WriteFile(to.Path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	s, err := scene.Load(to, scene.Options{})
	if err != nil || s.Title != "Base" || !strings.Contains(text, "# Kept.") {
		t.Fatalf("%v, from:\n%s", err, text)
	}
	for _, folder := range []string{"a", "a/inc"} {
		if dirs := s.Program.Sources[0].IncludeDirs; !slices.Contains(dirs, scene.File{Path: filepath.Join(dir, folder)}) {
			t.Errorf("headers are looked for in %v, from:\n%s", dirs, text)
		}
	}
}
