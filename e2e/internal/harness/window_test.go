//go:build linux

package harness

import (
	"image"
	"image/color"
	"testing"
)

func TestWindowsWithManager(t *testing.T) {
	t.Setenv("TANDEM_TEST_DISPLAY", "")
	exerciseWindows(t)
}

func TestWindowsOnGivenDisplay(t *testing.T) {
	given := &Display{s: New(t)}
	given.startServer()
	t.Setenv("TANDEM_TEST_DISPLAY", given.name)
	exerciseWindows(t)
}

func exerciseWindows(t *testing.T) {
	s := New(t)
	d := s.Display()
	p := s.Start("window", "Heat (1) of 2")
	w := d.Window("Heat (1)")
	if got := w.Title(); got != "Heat (1) of 2" {
		t.Errorf("title is %q", got)
	}
	coverer := s.Start("window", "Cover")
	cover := d.Window("Cover")
	cover.Move(300, 200)
	w.Move(300, 200)
	w.Resize(321, 123)
	if width, height := w.Size(); width != 321 || height != 123 {
		t.Errorf("size is %dx%d", width, height)
	}
	w.Minimise()
	if w.Visible() || !cover.Visible() {
		t.Error("the wrong windows are visible")
	}
	w.Restore()

	cover.Key("b")
	shot := w.Shot()
	blue, orange := color.NRGBA{0, 0, 255, 255}, color.NRGBA{255, 128, 16, 255}
	if shot.Rect != image.Rect(0, 0, 321, 123) || shot.NRGBAAt(9, 4) != blue || shot.NRGBAAt(9, 5) != orange || shot.NRGBAAt(320, 122) != orange {
		t.Errorf("shot is %v, with %v above %v", shot.Rect, shot.At(9, 4), shot.At(9, 5))
	}

	w.Key("space")
	d.Xdotool("keydown", "alt")
	w.Drag(1, 20, 30, 150, 7)
	d.Xdotool("keyup", "alt")
	w.Wheel(40, 50, 2)
	w.Wheel(41, 51, -1)
	w.Close()
	want := "space;Alt_L;1 from 20,30 to 150,7;4 from 40,50 to 40,50;4 from 40,50 to 40,50;5 from 41,51 to 41,51;"
	if got := p.Wait(); got != (Result{Stdout: want}) {
		t.Errorf("got %+v, want %s", got, want)
	}
	cover.Minimise()
	cover.Close()
	if got := coverer.Wait(); got != (Result{Stdout: "b;"}) {
		t.Errorf("the other window got %+v", got)
	}
}
