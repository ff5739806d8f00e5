//go:build linux

package windows

import (
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestPauseStepResetAndEscape(t *testing.T) {
	d := newDesk(t)
	p := d.run("ramp")
	w := d.x.Window("Ramp")
	d.awaitMotion(w)
	step := d.pause(w)
	d.awaitPicture(w, d.rendered("ramp", step))

	w.Key("n")
	d.awaitStep(w, step+1)
	w.Key("r")
	d.awaitStep(w, 0)
	w.Key("Right")
	w.Key("Right")
	d.awaitStep(w, 2)
	d.awaitPicture(w, d.rendered("ramp", 2))

	d.resume(w)
	d.awaitMotion(w)
	step = d.pause(w)
	w.Key("Escape")
	if got := d.finish(p)[0].Steps; got != step {
		t.Errorf("the report has %d steps, and the title had %d", got, step)
	}
}

func TestScreenshotsKeepEarlierFiles(t *testing.T) {
	d := newDesk(t)
	d.Write("ramp-001.png", "mine")
	p := d.run("ramp")
	w := d.x.Window("Ramp")
	want := d.rendered("ramp", d.pause(w))
	for _, c := range [][2]string{{"s", "ramp-002.png"}, {"F12", "ramp-003.png"}} {
		w.Key(c[0])
		harness.Eventually(t, c[1], func() bool { return strings.Contains(p.Stderr(), "saved "+c[1]) })
		if !harness.Same(d.Picture(c[1]), want) {
			t.Errorf("%s is not what render draws", c[1])
		}
	}
	if got := string(d.Read("ramp-001.png")); got != "mine" {
		t.Errorf("the earlier file now holds %q", got)
	}
}

func TestFailedScreenshotKeepsTheRun(t *testing.T) {
	d := newDesk(t)
	d.Write("blocked", "")
	d.Config("interop = 'copy'\nwindow.panel = false\n[folders]\nscreenshots = 'blocked'")
	p := d.run("ramp")
	w := d.x.Window("Ramp")
	w.Key("s")
	harness.Eventually(t, "a complaint", func() bool { return strings.Contains(p.Stderr(), "blocked/ramp-001.png: ") })
	d.awaitMotion(w)
	w.Close()
	d.finish(p)
}
