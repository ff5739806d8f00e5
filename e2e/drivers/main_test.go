//go:build linux

// Package drivers tests Tandem against drivers that share, that fail and that crash.
package drivers

import (
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
	"tandem/internal/engine"
)

func TestMain(m *testing.M) { harness.Main(m) }

// rig is a sandbox on PoCL and llvmpipe. Until it has a display, it draws through EGL.
type rig struct {
	*harness.Sandbox
	t *testing.T
}

func newRig(t *testing.T) rig {
	t.Parallel()
	r := rig{harness.New(t), t}
	r.Software()
	r.Config("window.panel = false")
	return r
}

// play loads the stand-in from now on, and gives the path of its log.
func (r rig) play(faults ...standin.Fault) string { return standin.Use(r.t, r, faults...) }

func (r rig) scene(name string) string { return r.Fixture(name + ".toml") }

// render draws a scene after an odd number of swaps.
func (r rig) render(scene string, args ...string) harness.Result {
	r.t.Helper()
	return r.Run(append([]string{"render", r.scene(scene), "--steps=5", "-o", "out.png", "--report", "report.json"}, args...)...)
}

// copied is the picture that render must give, whatever the driver does.
func (r rig) copied(scene string) *image.NRGBA {
	r.t.Helper()
	r.render(scene, "--interop=copy").Expect(r.t, 0, `^interop: copy \(as asked\)$`)
	want := r.Picture("out.png")
	for y := range want.Rect.Dy() {
		for x := range want.Rect.Dx() {
			if want.NRGBAAt(x, y) != want.NRGBAAt(0, 0) {
				return want
			}
		}
	}
	r.t.Fatal(scene, "is blank")
	return nil
}

func (r rig) expectPicture(want *image.NRGBA) {
	r.t.Helper()
	if !harness.Same(r.Picture("out.png"), want) {
		r.t.Error("the picture is not that of a sound driver that copies")
	}
}

func (r rig) reports() []engine.Report {
	r.t.Helper()
	var file struct{ Scenes []engine.Report }
	r.JSON("report.json", &file)
	return file.Scenes
}

// expectHang has run meet an endless hang with one limit on, and expects an exit code and patterns,
// in which LIMIT stands for the limit's length. On a slow machine some sound work may pass the
// limit first, and get the blame. So if Tandem reports another hang, it is run again with a longer limit.
func (r rig) expectHang(limit string, run func() harness.Result, code int, patterns ...string) {
	r.t.Helper()
	defer r.limit(limit, 0)
	var err error
	for _, length := range []time.Duration{2 * time.Second, 15 * time.Second, 2 * time.Minute} {
		r.limit(limit, length.Seconds())
		result := run()
		var filled []string
		for _, pattern := range patterns {
			filled = append(filled, strings.ReplaceAll(pattern, "LIMIT", length.String()))
		}
		err = result.Check(code, filled...)
		if err == nil {
			return
		}
		if !strings.Contains(result.Stdout+result.Stderr, " hung ") {
			break
		}
		r.t.Logf("with a limit of %v: %v", length, err)
	}
	r.t.Fatal(err)
}

// limit turns one time limit on, and the others off.
func (r rig) limit(name string, seconds float64) {
	limits := map[string]float64{"kernel": 0, "driver": 0, "trial": 0, "replay": 0, name: seconds}
	text := "window.panel = false\n[limits]\n"
	for name, seconds := range limits {
		text += fmt.Sprintln(name, "=", seconds)
	}
	r.Config(text)
}
