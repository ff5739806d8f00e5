package engine

import (
	"image"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
)

// splitWindow has views with these areas, and no session.
func splitWindow(size [2]int, margin int, areas ...[4]float64) *Window {
	w := &Window{WindowSpec: WindowSpec{Plan: &plan.Window{}, Size: size, margins: [4]int{margin}}}
	for _, area := range areas {
		w.Plan.Views = append(w.Plan.Views, &plan.View{View: scene.View{Area: area}})
	}
	for _, viewport := range w.Viewports() {
		w.Views = append(w.Views, &View{Viewport: viewport, window: w})
	}
	return w
}

func TestColumnsMeetAndNoneIsEmpty(t *testing.T) {
	for width := 1; width < 50; width++ {
		w := splitWindow([2]int{width, 1}, 0, [4]float64{0, 0, 1.0 / 3, 1}, [4]float64{1.0 / 3, 0, 2.0 / 3, 1}, [4]float64{2.0 / 3, 0.9, 1, 1})
		next := 0
		for _, v := range w.Views {
			if v.Rect.Empty() || !v.Rect.In(image.Rect(0, 0, width, 1)) || width >= 3 && v.Rect.Min.X != next {
				t.Errorf("in a width of %d, %v follows %d", width, v.Rect, next)
			}
			next = v.Rect.Max.X
		}
		if next != width {
			t.Errorf("the columns end at %d of %d", next, width)
		}
	}
}

func TestOnlyAViewAsWideAsTheWindowStaysUnderThePanel(t *testing.T) {
	w := splitWindow([2]int{300, 100}, 100, [4]float64{0, 0.5, 1, 1}, [4]float64{0, 0, 0.5, 0.5}, [4]float64{0.5, 0, 1, 0.5})
	want := []image.Rectangle{image.Rect(0, 0, 300, 50), image.Rect(100, 50, 200, 100), image.Rect(200, 50, 300, 100)}
	if !slices.EqualFunc(w.Views, want, func(v *View, r image.Rectangle) bool { return v.Rect == r }) {
		t.Errorf("got %v, want %v", w.Viewports(), want)
	}
}

func TestTheCursorIsInTheTopmostView(t *testing.T) {
	w := splitWindow([2]int{400, 200}, 0, [4]float64{0, 0, 0.75, 1}, [4]float64{0.5, 0.5, 1, 1})
	for _, c := range []struct {
		at, inView mgl64.Vec2
		view       int
	}{
		{mgl64.Vec2{-0.25, -0.5}, mgl64.Vec2{0, -0.5}, 0},
		{mgl64.Vec2{0.25, 0.75}, mgl64.Vec2{-0.5, 0.5}, 1},
		{mgl64.Vec2{1, 1}, mgl64.Vec2{1, 1}, 1},
		{at: mgl64.Vec2{0.75, -0.5}, view: -1},
	} {
		v := w.ViewAt(c.at)
		if got := slices.Index(w.Views, v); got != c.view {
			t.Errorf("%v is in view %d, want %d", c.at, got, c.view)
		} else if v != nil && v.FromWindow(c.at).Sub(c.inView).Len() > 1e-12 {
			t.Errorf("%v is at %v in its view, want %v", c.at, v.FromWindow(c.at), c.inView)
		}
	}
}
