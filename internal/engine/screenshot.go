package engine

import (
	"context"
	"image"
	"time"

	"tandem/internal/files/picture"
	"tandem/internal/plan"
)

// Viewport is a window of the scene at a size.
type Viewport struct {
	Window      *plan.Window
	Size        [2]int
	Supersample int // It is 0 for a live window.
}

// Drawn is the size in device pixels.
func (o Viewport) Drawn() [2]int {
	factor := max(o.Supersample, 1)
	return [2]int{o.Size[0] * factor, o.Size[1] * factor}
}

// Screenshot draws the present state at the view's size, tile by tile if need be.
func (v *View) Screenshot(ctx context.Context) (*image.NRGBA, error) {
	tiles, factor := v.tiles(), max(v.Supersample, 1)
	var took time.Duration
	draw := func(t tile) error {
		if err := v.session.Interrupted(ctx); err != nil {
			return err
		}
		start := time.Now()
		v.moveTile(t.corner)
		if err := v.Draw(nil); err != nil {
			return err
		}
		v.Finish()
		took += time.Since(start)
		return nil
	}
	// Light spreads across the whole picture, so all of it must be known before any tile is finished.
	if len(tiles) > 1 && v.session.Plan.Light.Bloom.Value(v.session.Sim.Vars) > 0 {
		for i, t := range tiles {
			if err := draw(t); err != nil {
				return nil, err
			}
			if err := v.inGL(func() error { return v.renderer.GatherBloom(t.core, i == len(tiles)-1) }); err != nil {
				return nil, err
			}
		}
	}
	img := image.NewNRGBA(image.Rect(0, 0, v.Size[0], v.Size[1]))
	for _, t := range tiles {
		if err := draw(t); err != nil {
			return nil, err
		}
		part, err := v.renderer.Picture()
		if err != nil {
			return nil, err
		}
		// An image's rows count from the top, and a tile's from the bottom.
		height := v.frame.Picture[1]
		core := image.Rect(t.core.Min.X/factor, (height-t.core.Max.Y)/factor, t.core.Max.X/factor, (height-t.core.Min.Y)/factor)
		topLeft := image.Pt(t.corner[0], height-t.corner[1]-v.frame.Size[1]).Div(factor)
		picture.Paste(img.SubImage(core).(*image.NRGBA), part, topLeft, factor)
	}
	v.Count(took)
	return img, nil
}

// moveTile chooses the part of the picture that the next frame draws.
func (v *View) moveTile(corner [2]int) {
	v.frame.Corner = corner
	v.state.SetCorner(corner)
}
