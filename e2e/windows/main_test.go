//go:build linux

// Package windows tests live windows, under Xvfb with a window manager.
package windows

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
	"tandem/internal/engine"
)

func TestMain(m *testing.M) { harness.Main(m) }

// desk is a sandbox with a display.
type desk struct {
	*harness.Sandbox
	t testing.TB
	x *harness.Display
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	s := harness.New(t)
	s.Software()
	s.Config("interop = 'copy'\nwindow.panel = false")
	return desk{s, t, s.Display()}
}

// share has Tandem share through the stand-in, and leave no context open when the test ends.
func (d desk) share(faults ...standin.Fault) (log string) {
	d.Config("window.panel = false")
	log = standin.Use(d.t, d, faults...)
	d.t.Cleanup(func() {
		if l := standin.ReadLog(d.t, log); !d.t.Failed() && (len(l.Open) > 0 || l.SharedContexts < 2) {
			d.t.Errorf("the trial and the scenes should each have shared, and closed their context: %+v", l)
		}
	})
	return log
}

func (d desk) scene(name string) string { return d.Fixture(name + ".toml") }

// run starts a scene, with a report for finish to read.
func (d desk) run(scene string, args ...string) *harness.Process {
	return d.Start(append([]string{"run", d.scene(scene), "--report", "report.json"}, args...)...)
}

// finish waits for a run to end well.
func (d desk) finish(p *harness.Process) []engine.Report {
	d.t.Helper()
	p.Wait().Expect(d.t, 0)
	var file struct{ Scenes []engine.Report }
	d.JSON("report.json", &file)
	return file.Scenes
}

// rendered is the scene's first window as `tandem render` draws it.
func (d desk) rendered(scene string, steps int, args ...string) *image.NRGBA {
	d.t.Helper()
	d.MustRun(append([]string{"render", d.scene(scene), fmt.Sprint("--steps=", steps), "--interop=copy", "-o", "want.png"}, args...)...)
	return d.Picture("want.png")
}

func (d desk) awaitPicture(w harness.Window, want *image.NRGBA) {
	d.t.Helper()
	harness.Eventually(d.t, "the window to show the picture", func() bool { return harness.Same(w.Shot(), want) })
}

func (d desk) awaitStep(w harness.Window, step int) {
	d.t.Helper()
	suffix := fmt.Sprintf(" (paused at step %d)", step)
	harness.Eventually(d.t, "the title to end in"+suffix, func() bool { return strings.HasSuffix(w.Title(), suffix) })
}

// pause stops a running simulation, and gives its step.
func (d desk) pause(w harness.Window) (step int) {
	d.t.Helper()
	w.Key("space")
	harness.Eventually(d.t, "a pause", func() bool {
		_, status, _ := strings.Cut(w.Title(), " (")
		_, err := fmt.Sscanf(status, "paused at step %d)", &step)
		return err == nil
	})
	return step
}

func (d desk) resume(w harness.Window) {
	d.t.Helper()
	w.Key("space")
	harness.Eventually(d.t, "the pause to end", func() bool { return !strings.Contains(w.Title(), "paused") })
}

// awaitMotion waits until a window has shown two pictures that are not blank.
func (d desk) awaitMotion(w harness.Window) {
	d.t.Helper()
	var first *image.NRGBA
	harness.Eventually(d.t, "the picture to move", func() bool {
		shot := w.Shot()
		if _, drawn := find(shot, green); !drawn {
			return false
		}
		if first == nil {
			first = shot
		}
		return !harness.Same(first, shot)
	})
}

func red(c color.NRGBA) bool   { return c.R > 128 }
func green(c color.NRGBA) bool { return c.G > 128 }

// find gives the box round the pixels of a colour.
func find(img *image.NRGBA, is func(color.NRGBA) bool) (box image.Rectangle, found bool) {
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if is(img.NRGBAAt(x, y)) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box, !box.Empty()
}

// at reports whether the pixels of a colour are centred on a point, to within two.
func at(img *image.NRGBA, is func(color.NRGBA) bool, x, y int) bool {
	box, found := find(img, is)
	return found && box.Min.Add(box.Max).Div(2).In(image.Rect(x-2, y-2, x+3, y+3))
}
