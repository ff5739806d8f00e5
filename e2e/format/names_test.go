//go:build linux

package format

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

// titleOf renders the scene that a name stands for, and returns its title.
func (b box) titleOf(name, flags string) string {
	b.t.Helper()
	b.must("render " + name + " --steps 0 --report report.json " + flags)
	return b.report().Title
}

// copyProgram puts a real program, this test's own, under a name.
func (b box) copyProgram(name string) {
	b.t.Helper()
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		b.t.Fatal(err)
	}
	if err := os.WriteFile(b.Path(name), program, 0o755); err != nil {
		b.t.Fatal(err)
	}
}

func TestOnlyASceneHidesABuiltInScene(t *testing.T) {
	const small = "--set n=64"
	want := newBox(t).titleOf("nbody", small)
	for what, create := range map[string]func(b box){
		"a program":      func(b box) { b.copyProgram("nbody") },
		"a script":       func(b box) { b.Write("nbody", "#!/bin/sh\nexec ./build/nbody \"$@\"\n") },
		"binary data":    func(b box) { b.Write("nbody", strings.Repeat("\x00[\xff{", 100)) },
		"an empty file":  func(b box) { b.Write("nbody", "") },
		"other settings": func(b box) { b.Write("nbody", "dt = 0.1\nbodies = 100\n") },
		"a folder":       func(b box) { b.Write("nbody/main.c", "int main() {}\n") },
		"a named pipe": func(b box) {
			if err := syscall.Mkfifo(b.Path("nbody"), 0o644); err != nil {
				b.t.Fatal(err)
			}
		},
	} {
		t.Run(what, func(t *testing.T) {
			b := newBox(t)
			create(b)
			if got := b.titleOf("nbody", small); got != want {
				t.Errorf("the scene is %q, want the built-in %q", got, want)
			}
		})
	}
}

func TestCommandsTakeTheBuiltInSceneBesideAProgram(t *testing.T) {
	b := newBox(t)
	b.copyProgram("nbody")
	b.says(b.must("bench nbody --set n=64 --size 32x32 --time 10ms").Stdout, "nbody")
	b.must("check nbody --set n=64")
	b.fails(2, "check ./nbody") // A path always means the file.
}

func TestASceneWithoutAnExtensionKeepsItsName(t *testing.T) {
	b := newBox(t)
	for text, want := range map[string]string{quarters: "Four cells", `title = "Only a title"`: "Only a title"} {
		b.Write("nbody", text)
		if got := b.titleOf("nbody", ""); got != want {
			t.Errorf("the scene is %q, want %q", got, want)
		}
	}
	b.Write("nbody", quarters+"stepz = 1\n")
	b.fails(2, "check nbody", `nbody:6: unknown key "stepz"`)
}

func TestAProgramDoesNotHideTheSceneOfItsName(t *testing.T) {
	b := newBox(t)
	b.copyProgram("mine")
	b.Write("mine.toml", quarters)
	if got := b.titleOf("mine", ""); got != "Four cells" {
		t.Errorf("the scene is %q, want that of mine.toml", got)
	}
}
