//go:build linux

package harness

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"tandem/internal/ui"
)

// Listing is what a window or a page says of its controls, in the folder that TANDEM_CONTROLS names.
type Listing struct {
	Scale    float64 // It turns the controls' rectangles into the picture's pixels.
	Gesture  uint64
	Settled  bool
	Controls []ui.Control
}

// ReadListing gives an empty one until the controls have first been painted.
func ReadListing(t testing.TB, path string) (l Listing) {
	t.Helper()
	if text, err := os.ReadFile(path); err == nil {
		if err := json.Unmarshal(text, &l); err != nil {
			t.Fatal(err)
		}
	}
	return l
}

// Find takes the last control of a name, which lies on top.
func (l Listing) Find(name string) (ui.Control, bool) {
	for _, c := range slices.Backward(l.Controls) {
		if c.Name == name {
			return c, true
		}
	}
	return ui.Control{}, false
}

// Scaled multiplies a control's rectangles by a factor.
func Scaled(c ui.Control, factor float64) ui.Control {
	for _, r := range []*ui.Rect{&c.Rect, &c.Area} {
		*r = ui.Rect{X: r.X * factor, Y: r.Y * factor, W: r.W * factor, H: r.H * factor}
	}
	return c
}
