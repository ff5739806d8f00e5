//go:build linux

package windows

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

// split is a running scene with views, shared through the stand-in, whose file the test rewrites.
type split struct {
	*bench
	head, log string
}

// openSplit runs a copy of a scene, split into views whose keys are separated by "; ".
func openSplit(d desk, scene, title string, views ...string) split {
	s := split{bench: &bench{desk: d}, log: d.share()}
	head, err := os.ReadFile(d.scene(scene))
	kernels, kernelsErr := os.ReadFile(d.Fixture("kernels.cl"))
	if err != nil || kernelsErr != nil {
		d.t.Fatal(err, kernelsErr)
	}
	s.head = string(head)
	s.Write("kernels.cl", string(kernels))
	s.setViews(views...)
	s.p = s.Start("run", "s.toml", "--report=report.json")
	s.w = s.x.Window(title)
	return s
}

func (s split) setViews(views ...string) {
	text := s.head
	for _, view := range views {
		text += "[[views]]\n" + strings.ReplaceAll(view, "; ", "\n") + "\n"
	}
	s.Write("s.toml", text)
}

// render draws the scene as its file now is.
func (s split) render(step int, args ...string) *image.NRGBA {
	s.t.Helper()
	s.MustRun(append([]string{"render", "s.toml", fmt.Sprint("--steps=", step), "--interop=copy", "-o", "want.png"}, args...)...)
	return s.Picture("want.png")
}

func (s split) awaitDots(what string, redAt, greenAt image.Point) {
	s.t.Helper()
	s.await(what, func() bool {
		shot := s.w.Shot()
		return at(shot, red, redAt.X, redAt.Y) && at(shot, green, greenAt.X, greenAt.Y)
	})
}

const (
	redView   = "layers = ['red']"
	greenView = "layers = ['green']"
)

func TestASplitWindowItsScreenshotAndRenderAgree(t *testing.T) {
	s := openSplit(newDesk(t), "split", "Split", "layers = ['ramp', 'caption']; area = [0, 0.1, 0.45, 1]",
		"layers = ['ball', 'fog']; area = [0.5, 0, 1, 0.9]", "layers = ['ramp']; area = [0.4, 0.3, 0.6, 0.7]")
	step := s.pause(s.w)
	s.awaitPicture(s.w, s.render(step))
	s.w.Resize(671, 403)
	want := s.render(step, "--size=671x403")
	s.awaitPicture(s.w, want)

	s.w.Key("Tab")
	s.await("the panel", s.hasPanel)
	s.w.Hover(200, 300) // Over a view, the cursor would bring up a value.
	s.w.Key("s")
	s.awaitSaid("saved s-001.png", 1)
	if !harness.Same(s.Picture("s-001.png"), want) {
		t.Error("the screenshot should be what render draws, with no room for the panel")
	}
	// Beside the panel, the views are those of a window of what is left.
	narrow := s.render(step, "--size=371x323")
	s.await("the views to move aside", func() bool {
		shot := s.w.Shot()
		for y := range 323 {
			if !slices.Equal(shot.Pix[shot.PixOffset(300, 40+y):][:4*371], narrow.Pix[narrow.PixOffset(0, y):][:4*371]) {
				return false
			}
		}
		return true
	})
	r := s.close()
	if l := standin.ReadLog(t, s.log); r.Interop != "shared" || r.HostBytesPerFrame != 0 || l.Acquires != l.Releases || !l.WatchedGL {
		t.Errorf("the report is %+v, and the stand-in saw %+v", r, l)
	}
}

// In a view of 120 pixels, one unit is 33 of them.
func TestTheMouseMovesTheCameraOfOneView(t *testing.T) {
	s := openSplit(newDesk(t), "split", "Split", redView, greenView)
	s.pause(s.w)
	s.awaitDots("the dots", image.Pt(80, 60), image.Pt(273, 60))
	s.w.Drag(3, 140, 60, 190, 80)
	s.awaitDots("a pan that goes on into the other view", image.Pt(130, 80), image.Pt(273, 60))
	s.w.Drag(1, 180, 60, 300, 60)
	s.awaitDots("half an orbit", image.Pt(130, 80), image.Pt(207, 60))
	s.w.Wheel(170, 10, -4)
	s.awaitDots("a zoom", image.Pt(130, 80), image.Pt(222, 60))
	s.w.Key("c")
	s.awaitDots("both cameras to be reset", image.Pt(80, 60), image.Pt(273, 60))

	s.w.Drag(3, 80, 60, 60, 30)
	s.w.Drag(3, 240, 60, 200, 90)
	s.awaitDots("two pans", image.Pt(60, 30), image.Pt(233, 90))
	s.w.Key("ctrl+s")
	s.awaitSaid("saved s.toml", 1)
	s.close()
	if saved := s.render(0); !at(saved, red, 60, 30) || !at(saved, green, 233, 90) {
		t.Errorf("both cameras should be saved in:\n%s", s.Read("s.toml"))
	}
}

func TestKernelsGetTheMouseInTheViewWhereItWentDown(t *testing.T) {
	// The paper's cells are 8 pixels wide in the upper left and the upper right quarter.
	s := openSplit(newDesk(t), "paper", "Paper", "area = [0, 0.5, 0.5, 1]", "area = [0.5, 0.5, 1, 1]")
	awaitInk := func(x, y int) {
		s.await(fmt.Sprint("ink at ", x, y), func() bool { return red(s.w.Pixel(x, y)) && red(s.w.Pixel(x+64, y)) })
	}
	s.w.Click(1, 64+20, 12)
	awaitInk(20, 12)
	s.w.Hover(36, 60)
	s.w.Click(1, 36, 100) // Nothing is here.
	s.w.Hover(60, 28)
	s.x.Xdotool("mousedown", "1")
	awaitInk(60, 28)
	s.w.Hover(64+36, 28) // This is beyond the first view's paper.
	s.x.Xdotool("sleep", "0.3", "mouseup", "1")
	s.w.Click(1, 4, 44)
	awaitInk(4, 44)
	if got := s.close().Probes["inked"]; got != 3 {
		t.Errorf("%v cells are inked, want the three in which a button went down", got)
	}
}

func TestReloadAddsMovesAndRemovesViews(t *testing.T) {
	s := openSplit(newDesk(t), "split", "Split")
	step := s.pause(s.w)
	for _, views := range [][]string{
		{"layers = ['ramp']", "layers = ['ramp', 'caption']", "layers = ['ball', 'fog']"},
		{"layers = ['fog']; area = [0.3, 0, 1, 0.5]", "layers = ['ramp']; area = [0, 0.4, 0.4, 1]"},
		{},
		{redView, greenView},
	} {
		s.setViews(views...)
		s.awaitPicture(s.w, s.render(step))
	}
	s.w.Drag(3, 240, 60, 200, 90)
	s.awaitDots("a pan", image.Pt(80, 60), image.Pt(233, 90))
	s.setViews(greenView, redView)
	s.awaitDots("the views to change places with their cameras", image.Pt(240, 60), image.Pt(73, 90))

	// A view that goes while it is dragged leaves the rest of the drag to no other.
	s.w.Hover(20, 20)
	s.x.Xdotool("mousedown", "3")
	s.setViews(redView)
	want := s.render(step)
	s.awaitPicture(s.w, want)
	s.w.Hover(100, 100)
	s.x.Xdotool("mouseup", "3")
	s.w.Key("n")
	s.awaitStep(s.w, step+1)
	s.awaitPicture(s.w, want)
	if r := s.close(); len(r.Windows) != 1 || len(r.Windows[0].Views) != 1 {
		t.Errorf("the report has %+v", r.Windows)
	}
}

func TestViewsOnHiDPI(t *testing.T) {
	d := newDesk(t)
	d.x.SetDPI(192)
	s := openSplit(d, "split", "Split", redView+"; area = [0, 0, 0.45, 1]", greenView+"; area = [0.5, 0, 1, 1]")
	s.awaitDots("the dots at twice the size", image.Pt(144, 120), image.Pt(546, 120))
	s.w.Drag(3, 480, 120, 400, 180)
	s.awaitDots("a pan", image.Pt(144, 120), image.Pt(466, 180))
	if got := s.w.Pixel(300, 100); got != (color.NRGBA{0, 0, 0x60, 255}) {
		t.Errorf("between the views is %v", got)
	}
	s.close()
}

func TestARestartForgetsEachViewsRange(t *testing.T) {
	s := openSplit(newDesk(t), "rising", "Rising", "area = [0, 0, 0.3, 1]", "area = [0.3, 0, 1, 1]")
	step := s.pause(s.w)
	s.w.Key("n")
	s.awaitStep(s.w, step+1)
	s.w.Key("r")
	s.awaitStep(s.w, 0)
	s.awaitPicture(s.w, s.render(0))
	s.close()
}
