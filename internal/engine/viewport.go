package engine

import (
	"image"
	"math"

	"tandem/internal/plan"
)

// WindowSpec is a window of the scene at a size.
type WindowSpec struct {
	Plan        *plan.Window
	Size        [2]int
	Supersample int     // It is 0 for a live window.
	Scale       float64 // This many of the finished picture's pixels make one of the scene's. Zero stands for 1.

	margins [4]int // The controls take this many of its pixels at the left, right, bottom and top.
}

// Viewport is a view of the scene at its place in a window.
type Viewport struct {
	Plan *plan.View
	// Rect is in the pixels of the window's finished picture, from its top left, as in an image.
	Rect        image.Rectangle
	Supersample int // It is 0 in a live window.
}

// Viewports shares the window out among its views. Views whose areas meet also meet in pixels, and
// each has one pixel at least.
//
// The views move aside for the controls, but for those as wide or as high as the window. These keep their
// size and their buffers, and their cameras make room.
func (w WindowSpec) Viewports() []Viewport {
	all := make([]Viewport, len(w.Plan.Views))
	for i, view := range w.Plan.Views {
		free := image.Rect(0, 0, w.Size[0], w.Size[1])
		if view.Area[0] != 0 || view.Area[2] != 1 {
			free.Min.X += w.margins[0]
			free.Max.X -= w.margins[1]
		}
		if view.Area[1] != 0 || view.Area[3] != 1 {
			free.Max.Y -= w.margins[2]
			free.Min.Y += w.margins[3]
		}
		left, right := pixelsBetween(view.Area[0], view.Area[2], free.Dx())
		top, bottom := pixelsBetween(1-view.Area[3], 1-view.Area[1], free.Dy())
		all[i] = Viewport{Plan: view, Rect: image.Rect(left, top, right, bottom).Add(free.Min), Supersample: w.Supersample}
	}
	return all
}

// pixelsBetween rounds two shares of a length to the edges of pixels.
func pixelsBetween(low, high float64, length int) (from, to int) {
	from = min(int(math.Round(low*float64(length))), length-1)
	return from, max(int(math.Round(high*float64(length))), from+1)
}

// Size is that of the view's finished picture.
func (o Viewport) Size() [2]int { return [2]int{o.Rect.Dx(), o.Rect.Dy()} }

// Drawn is the size in device pixels.
func (o Viewport) Drawn() [2]int {
	factor := max(o.Supersample, 1)
	return [2]int{o.Rect.Dx() * factor, o.Rect.Dy() * factor}
}
