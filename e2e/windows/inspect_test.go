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

// drawnWindow draws a scene of testdata/bench. A window's pixels cannot be read as text, so these tests
// ask the engine for what a hover shows.
func drawnWindow(t *testing.T, file string) *engine.Window {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	gl, release, err := display.Offscreen()
	must(err)
	t.Cleanup(release)
	machine := engine.NewMachine(config.Config{Device: "auto", Interop: "copy", Samples: 1}, guard.NewBoard(), io.Discard, false)
	session, err := machine.Open(t.Context(), engine.Job{File: scene.File{Path: "testdata/bench/" + file}, Live: true, Size: [2]int{300, 200}}, gl)
	must(err)
	t.Cleanup(session.Close)
	must(session.Start())
	window, err := session.NewWindow(session.WindowSpecs()[0])
	must(err)
	t.Cleanup(window.Close)
	must(window.Draw(nil))
	return window
}

func expectReadouts(t *testing.T, window *engine.Window, readouts map[mgl64.Vec2][]string) {
	t.Helper()
	for at, want := range readouts {
		if got, err := window.Inspect(at); err != nil || !slices.Equal(got.Lines, want) {
			t.Errorf("at %v: %q and %v, want %q", at, got.Lines, err, want)
		}
	}
}

func TestInspectNamesTheCellOrTheParticle(t *testing.T) {
	expectReadouts(t, drawnWindow(t, "hover.toml"), map[mgl64.Vec2][]string{
		{-0.6, -0.5}: {"u[0, 0] = 1"},
		{0.6, -0.5}:  {"u[2, 0] = 3"},
		{-0.6, 0.5}:  {"u[0, 1] = 4"},
		{0, 0.5}:     {"pos[1] = (1.5, 1.5)", "mass[1] = 8"},
	})
}

func TestInspectLooksInTheViewUnderTheCursor(t *testing.T) {
	expectReadouts(t, drawnWindow(t, "hover-views.toml"), map[mgl64.Vec2][]string{
		{-0.9, -0.25}: {"u[0, 0] = 1"},
		{-0.1, 0.25}:  {"u[2, 1] = 6"},
		{0.5, 0.5}:    {"pos[0] = (1, 1)"},
		{0.67, 0.75}:  {"pos[1] = (1.5, 1.5)"},
		{0.5, -0.5}:   nil,
	})
}

func TestTheReadoutAndTheRangeKeepEveryDigit(t *testing.T) {
	window := drawnWindow(t, "hover-far.toml")
	expectReadouts(t, window, map[mgl64.Vec2][]string{
		{0.6, -0.5}: {"u[2, 0] = 1.000000003"},
		{-0.33, 0}:  {"pos[0] = (1.000000001e+30, 1e+21)", "id[0] = 9007199254739990"},
		{0, 0.5}:    {"pos[1] = (1.0000000015e+30, 1.5e+21)", "id[1] = 9007199254740993"},
	})
	for i, want := range [][2]float64{{1.000000001, 1.000000006}, {9007199254739990, 9007199254740993}} {
		if got, err := window.Views[0].Range(window.Plan.Listed[i].Color); err != nil || got != want {
			t.Errorf("the range of layer %d is %v and %v, want %v", i+1, got, err, want)
		}
	}
}

func TestInspectShowsTheFilesValues(t *testing.T) {
	expectReadouts(t, drawnWindow(t, "recentred.toml"), map[mgl64.Vec2][]string{
		{-0.5, 0}: {"u[0, 0] = 412447.364", "t[0, 0] = 1767225600123457848"},
		{0.5, 0}:  {"u[1, 0] = 412535.093", "t[1, 0] = 1767225600123458885"},
	})
}

func TestTheReadoutAndTheRangeOfAQuantityBeyondAFloat(t *testing.T) {
	window := drawnWindow(t, "hover-steep.toml")
	expectReadouts(t, window, map[mgl64.Vec2][]string{{0, 0.5}: {"u[1, 1] = 2e+30", "layer 1 gradient x of u[1, 1] = 2e+40"}})
	if got, err := window.Views[0].Range(window.Plan.Listed[0].Color); err != nil || !mgl64.FloatEqualThreshold(got[1], 2e40, 1e-6) {
		t.Errorf("the range is %v and %v, want 2e40", got, err)
	}
}

// The isosurface is the plane z = 2.2. It hides a sphere and a slice, but for the left, where the field is lower.
func TestInspectNamesWhatIsSeen(t *testing.T) {
	expectReadouts(t, drawnWindow(t, "hover-depth.toml"), map[mgl64.Vec2][]string{
		{0.17, 0.25}:   {"u[2, 2, 2] = 2.5"},
		{0.5, -0.75}:   {"pos[1] = (3.5, 0.5, 3)"},
		{-0.55, -0.75}: {"u[0, 0, 0] = -9"},
		{-0.55, 0.75}:  {"pos[2] = (0.35, 3.5, 1)"},
	})
}

func TestInspectFindsAnIsosurfaceThatIsAlone(t *testing.T) {
	expectReadouts(t, drawnWindow(t, "hover-alone.toml"), map[mgl64.Vec2][]string{{0.17, 0.25}: {"u[2, 2, 2] = 2.5"}, {-0.55, 0}: nil})
}

func TestInspectFindsAnInstanceAsFarAsItsMeshReaches(t *testing.T) {
	expectReadouts(t, drawnWindow(t, "hover-instances.toml"), map[mgl64.Vec2][]string{
		{-0.5, 0}:  {"pos[0] = (-1.5, 0)", "size[0] = 0.01"},
		{-0.17, 0}: nil,
		{0.83, 0}:  {"pos[1] = (1.5, 0)", "size[1] = 0.1"},
	})
}
