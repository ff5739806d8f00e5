//go:build linux

package windows

import (
	"fmt"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

func TestWindowSizedImageFollowsAResize(t *testing.T) {
	d := newDesk(t)
	d.share()
	p := d.run("ramp")
	w := d.x.Window("Ramp")
	step := d.pause(w)
	w.Resize(333, 201)
	d.awaitPicture(w, d.rendered("ramp", step, "--size=333x201"))
	w.Resize(50, 70)
	d.awaitPicture(w, d.rendered("ramp", step, "--size=50x70"))
	w.Close()

	r := d.finish(p)[0]
	if r.Windows[0].Size != [2]int{50, 70} || r.Interop != "shared" || r.HostBytesPerFrame != 0 {
		t.Errorf("the report is %+v", r)
	}
	const fixed = 8 // The check of the image's alpha takes these bytes at any size.
	if m := r.Memory; (m.Peak-fixed)*50*70 != (m.Total-fixed)*333*201 {
		t.Errorf("total and peak should be as the last and the largest area: %+v", m)
	}
}

func TestWrappingFailsInMidRun(t *testing.T) {
	d := newDesk(t)
	d.share(standin.WrapFailsAfter(4)) // as many as the trial needs
	p := d.run("ramp")
	w := d.x.Window("Ramp")
	step := d.pause(w)
	for _, side := range []int{48, 56, 64} {
		w.Resize(side, side)
		d.awaitPicture(w, d.rendered("ramp", step, fmt.Sprintf("--size=%dx%[1]d", side)))
	}
	if said := p.Stderr(); strings.Count(said, "interop: ") != 1 || !strings.Contains(said, "interop: shared") {
		t.Fatalf("before the failure: %s", said)
	}
	w.Resize(200, 100)
	d.awaitPicture(w, d.rendered("ramp", step, "--size=200x100"))
	d.resume(w)
	d.awaitMotion(w)
	w.Close()
	p.Wait().Expect(t, 0, `^interop: copy \(picture could not be shared: clCreateFromGLTexture failed with CL_OUT_OF_RESOURCES`)
	if r := d.finish(p)[0]; r.Interop != "copy" || r.HostBytesPerFrame == 0 {
		t.Errorf("the report is %+v", r)
	}
}

func TestHiDPIDoublesWindowAndPoints(t *testing.T) {
	d := newDesk(t)
	plain, _ := find(d.rendered("dots", 0), red)
	d.x.SetDPI(192)
	d.run("dots")
	w := d.x.Window("Dots")
	harness.Eventually(t, "the dots at twice the size", func() bool {
		shot := w.Shot()
		dot, _ := find(shot, red)
		return at(shot, red, 160, 120) && at(shot, green, 226, 120) && dot.Dx() >= 2*plain.Dx()-2
	})
	if width, height := w.Size(); width != 320 || height != 240 {
		t.Errorf("the window is %dx%d", width, height)
	}
}

func TestFullscreenAndBack(t *testing.T) {
	d := newDesk(t)
	d.run("dots")
	w := d.x.Window("Dots")
	d.awaitPicture(w, d.rendered("dots", 0))
	w.Key("F11")
	d.awaitPicture(w, d.rendered("dots", 0, "--size=1920x1200"))
	w.Key("f")
	d.awaitPicture(w, d.rendered("dots", 0))
}
