//go:build linux

package windows

import (
	"io"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/config"
	"tandem/internal/engine"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/guard"
	"tandem/internal/scene"
)

// A window's pixels cannot be read as text, so this asks the engine for what a hover shows.
func TestInspectNamesTheCellOrTheParticle(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	gl, release, err := display.Offscreen()
	must(err)
	defer release()
	machine := engine.NewMachine(config.Config{Device: "auto", Interop: "copy", Samples: 1}, guard.NewBoard(), io.Discard, false)
	session, err := machine.Open(t.Context(), engine.Job{File: scene.File{Path: "testdata/bench/hover.toml"}, Live: true, Size: [2]int{300, 200}}, gl)
	must(err)
	defer session.Close()
	must(session.Start())
	view, err := session.NewView(session.Viewports()[0])
	must(err)
	defer view.Close()
	must(view.Draw(nil))
	for at, want := range map[mgl64.Vec2][]string{
		{-0.6, -0.5}: {"u[0, 0] = 1"},
		{0.6, -0.5}:  {"u[2, 0] = 3"},
		{-0.6, 0.5}:  {"u[0, 1] = 4"},
		{0, 0.5}:     {"pos[1] = (1.5, 1.5)", "mass[1] = 8"},
	} {
		got, err := view.Inspect(at)
		must(err)
		if !slices.Equal(got, want) {
			t.Errorf("at %v: %q, want %q", at, got, want)
		}
	}
}
