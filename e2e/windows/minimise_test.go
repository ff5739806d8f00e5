//go:build linux

package windows

import (
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMinimisedWindowSleepsWhileTheSimulationGoesOn(t *testing.T) {
	d := newDesk(t)
	p := d.run("paper", "--trace")
	w := d.x.Window("Paper")
	d.pause(w)
	d.resume(w)
	w.Minimise()
	// In copy mode a frame maps the buffer that it draws, so the trace tells steps from frames.
	const unseen = 20
	harness.Eventually(t, "steps with no frame", func() bool {
		trace := p.Stderr()
		return strings.Count(trace[strings.LastIndex(trace, "clEnqueueMapBuffer")+1:], "clEnqueueNDRangeKernel(") >= 2*unseen+2
	})
	w.Restore()
	w.Click(1, 8, 8)
	harness.Eventually(t, "the window to draw again", func() bool { return at(w.Shot(), red, 8, 8) })
	w.Close()
	if r := d.finish(p)[0]; r.Steps < unseen {
		t.Errorf("the report has %d steps", r.Steps)
	}
}

// The first window is only hidden while the others need its context, which GLFW does not do in these states.
func TestFirstWindowClosesFromAnyState(t *testing.T) {
	for name, enter := range map[string]func(desk, harness.Window){
		"fullscreen": func(d desk, w harness.Window) {
			w.Key("f")
			harness.Eventually(d.t, "fullscreen", func() bool { width, _ := w.Size(); return width == 1920 })
		},
		"minimised": func(_ desk, w harness.Window) { w.Minimise() },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			p := d.run("windows")
			front, back, field := d.x.Window("Front"), d.x.Window("Back"), d.x.Window("Field")
			enter(d, front)
			front.Close()
			harness.Eventually(t, "the window manager to forget it", func() bool { return !front.Listed() })
			d.awaitMotion(back)
			back.Close()
			field.Close()
			d.finish(p)
		})
	}
}
