//go:build linux

package desktop

import (
	"image"
	"testing"
)

func TestFieldsTakeTabArrowsAndTheClipboard(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	u.Press("Play", "rate")
	for _, key := range []string{"Up", "Up", "Up", "Down", "ctrl+a", "ctrl+c", "Tab"} {
		u.Gesture(func() { u.Key(key) })
	}
	u.Key("ctrl+v")
	u.Type("5")
	u.Gesture(func() { u.Key("Return") })
	u.AwaitValue("rate", "3")
	u.AwaitValue("start", "35")

	u.Press("rate slider")
	u.AwaitValue("rate", "5")
	u.Gesture(func() { u.Key("Down") })
	u.AwaitValue("rate", "4")

	// A shortcut takes what has been typed along.
	u.Press("rate")
	u.Type("8")
	u.save()
	u.quit()
	if rate, _ := u.scene("pad.toml").Params["rate"].(map[string]any); rate["value"] != int64(8) {
		t.Errorf("the rate is saved as %v", rate)
	}
}

func TestEscDismissesAnErrorBeforeItCloses(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	u.Enter("rate", "0,5")
	u.Control("Warning")
	u.Key("Escape")
	u.await("the error to go", func() bool { return !u.Has("Warning") })
	u.Enter("rate", "2")
	u.AwaitValue("rate", "2")
	u.Press("Menu", "Save As…")
	u.Control("File name")
	u.Gesture(func() { u.Key("Escape") })
	if u.Has("Dialog") {
		t.Error("one Esc should close a dialog")
	}
	u.Key("Escape")
	u.p.Wait().Expect(t, 0)
}

func TestThePanelResizesScrollsAndEnlarges(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml", "--size=960x640")
	edge := u.In("Panel edge", 0.2, 0.5)
	u.Pull(edge, image.Pt(400, edge.Y))
	if picture := u.Control("Picture").Rect; picture.X < 400 || picture.X > 401 {
		t.Errorf("the picture starts at %v", picture.X)
	}
	small := u.Control("Undo").Rect
	for range 6 {
		u.Key("ctrl+plus")
	}
	u.await("twice the size, at which it just fits", func() bool { return u.Control("Undo").Rect.H == 2*small.H })
	u.Key("ctrl+0")
	u.await("the usual size", func() bool { return u.Control("Undo").Rect == small })

	u.Resize(480, 320)
	u.Pull(u.In("Scene scrollbar", 0.5, 0.1), u.In("Scene scrollbar", 0.5, 0.99))
	if last := u.Control("Performance"); !last.Area.Has(last.Rect.X, last.Rect.Middle()) {
		t.Errorf("the last section is at %v, outside %v", last.Rect, last.Area)
	}
	u.quit()
}
