package engine

import (
	"context"
	"image"
	"time"

	"gonum.org/v1/plot/vg"

	"tandem/internal/files/figure"
)

// Figure draws the present state for a vector file. The overlays are kept as vectors, and the picture
// of each view keeps every pixel that was drawn.
func (w *Window) Figure(ctx context.Context) (*figure.Figure, error) {
	f := &figure.Figure{Size: w.onPage(image.Pt(w.Size[0], 0))}
	var took time.Duration
	for _, v := range w.Views {
		drawn := v.Drawn()
		panel := figure.Panel{
			Area:    vg.Rectangle{Min: w.onPage(image.Pt(v.Rect.Min.X, v.Rect.Max.Y)), Max: w.onPage(image.Pt(v.Rect.Max.X, v.Rect.Min.Y))},
			Picture: image.NewNRGBA(image.Rect(0, 0, drawn[0], drawn[1])),
		}
		var err error
		panel.Drawing, err = v.renderer.Vectors(func() error {
			drawing, err := v.screenshot(ctx, panel.Picture, 1)
			took += drawing
			return err
		})
		if err != nil {
			return nil, err
		}
		f.Panels = append(f.Panels, panel)
	}
	f.Background = w.Views[0].renderer.Background()
	w.Count(took)
	return f, nil
}

// onPage converts a point of the window's picture to the scene's pixels, from the bottom left.
func (w *Window) onPage(p image.Point) vg.Point {
	return vg.Point{X: vg.Length(float64(p.X) / w.Scale), Y: vg.Length(float64(w.Size[1]-p.Y) / w.Scale)}
}
