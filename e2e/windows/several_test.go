//go:build linux

package windows

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
	"tandem/internal/engine"
)

func TestScenesRunTogetherAtTheirOwnSizes(t *testing.T) {
	d := newDesk(t)
	d.share()
	var got []string
	for _, r := range d.finish(d.run("ramp", d.scene("dots"), d.scene("paper"), "--frames", "7")) {
		w := r.Windows[0]
		got = append(got, fmt.Sprint(w.Title, w.Size, w.Frames, r.Steps, " ", r.Interop, " ", r.HostBytesPerFrame))
	}
	if want := []string{"Ramp[120 90] 7 7 shared 0", "Dots[160 120] 7 7 shared 0", "Paper[128 128] 7 7 shared 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScenesAreIndependent(t *testing.T) {
	d := newDesk(t)
	p := d.run("ramp", d.scene("paper"), "--size=100x80")
	ramp, paper := d.x.Window("Ramp"), d.x.Window("Paper")
	if width, height := paper.Size(); width != 100 || height != 80 {
		t.Errorf("--size gave a window of %dx%d", width, height)
	}
	step := d.pause(paper)
	d.awaitMotion(ramp)
	paper.Close()
	d.awaitMotion(ramp)
	ramp.Close()
	if got := d.finish(p)[1].Steps; got != step {
		t.Errorf("the scene that paused at step %d ended at %d", step, got)
	}
}

func TestRenderDrawsEveryWindow(t *testing.T) {
	d := newDesk(t)
	d.MustRun("render", d.scene("windows"), "--steps=16", "-o", "{window}.png")
	front, back, field := d.Picture("Front.png"), d.Picture("Back.png"), d.Picture("Field.png")
	if front.Rect.Size() != image.Pt(160, 120) || !at(front, red, 80, 60) || !at(front, green, 113, 60) {
		t.Error("Front should have both dots, the green one on the right")
	}
	if _, hasRed := find(back, red); back.Rect.Size() != image.Pt(140, 100) || hasRed || !at(back, green, 43, 50) {
		t.Error("Back should have the green dot alone, on the left")
	}
	if !harness.Same(field, d.rendered("ramp", 16, "--size=96x64")) {
		t.Error("Field should be the ramp at its own size")
	}
}

func TestWindowsShowOneSimulation(t *testing.T) {
	d := newDesk(t)
	log := d.share()
	p := d.run("windows")
	front, back := d.x.Window("Front"), d.x.Window("Back")
	step := d.pause(back)
	front.Key("n")
	d.awaitStep(back, step+1)
	d.MustRun("render", d.scene("windows"), fmt.Sprint("--steps=", step+1), "--interop=copy", "-o", "{window}.png")
	for _, title := range []string{"Front", "Back", "Field"} {
		d.awaitPicture(d.x.Window(title), d.Picture(title+".png"))
	}

	front.Drag(3, 80, 60, 40, 60)
	harness.Eventually(t, "Front to pan", func() bool { return at(front.Shot(), red, 40, 60) })
	d.awaitPicture(back, d.Picture("Back.png"))

	p.Interrupt()
	items := d.finish(p)[0].Memory.Items
	copies := len(slices.DeleteFunc(items, func(item engine.Item) bool { return item.Name != "moving" }))
	if l := standin.ReadLog(t, log); copies != 1 || l.SharedContexts != 1+1 || l.Buffers != 1+2 {
		t.Errorf("beside the trial's, there should be one context and two buffers: %+v, and %d of moving in the report", l, copies)
	}
}

// If each window stepped, there would be a step for every frame; taking turns, one for three.
func TestMoreWindowsAreNoFaster(t *testing.T) {
	d := newDesk(t)
	r := d.finish(d.run("windows", "--frames=60", "--set=work=10000000"))[0]
	if r.Steps < 30 || r.Steps > 150 {
		t.Errorf("three windows of 60 frames took %d steps", r.Steps)
	}
}
