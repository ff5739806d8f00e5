package engine

import (
	"context"
	"image"
	"time"

	"tandem/internal/files/picture"
)

// Screenshot draws the present state at the window's size.
func (w *Window) Screenshot(ctx context.Context) (*image.NRGBA, error) {
	var took time.Duration
	img, err := w.compose(func(v *View, into *image.NRGBA) error {
		drawing, err := v.screenshot(ctx, into, max(v.Supersample, 1))
		took += drawing
		return err
	})
	if err == nil {
		w.Count(took)
	}
	return img, err
}

// Picture is the last frame of a live window.
func (w *Window) Picture() (*image.NRGBA, error) {
	return w.compose(func(v *View, into *image.NRGBA) error {
		part, err := v.renderer.Picture()
		if err == nil {
			picture.Paste(into, part, v.Rect.Min, 1)
		}
		return err
	})
}

// compose makes the window's picture. It has paint fill the part of each view, in their order.
func (w *Window) compose(paint func(v *View, into *image.NRGBA) error) (*image.NRGBA, error) {
	img := image.NewNRGBA(image.Rect(0, 0, w.Size[0], w.Size[1]))
	for i, v := range w.Views {
		if err := paint(v, img.SubImage(v.Rect).(*image.NRGBA)); err != nil {
			return nil, err
		}
		if i == 0 { // The background may change with time, and only a frame tells it.
			picture.FillAround(img, v.Rect, v.renderer.Background())
		}
	}
	return img, nil
}

// screenshot draws the present state into a picture of the view, tile by tile if need be. So many
// device pixels each way are averaged into one. It says how long the drawing took, without the reading.
func (v *View) screenshot(ctx context.Context, into *image.NRGBA, factor int) (took time.Duration, err error) {
	tiles := v.tiles()
	inTile := func(t tile, work func() error) error {
		if err := v.session.Interrupted(ctx); err != nil {
			return err
		}
		start := time.Now()
		v.moveTile(t.corner)
		if err := v.countTraffic(work); err != nil {
			return err
		}
		v.renderer.Finish()
		took += time.Since(start)
		return nil
	}
	drawLayers := func() error { return v.drawLayers(nil) }

	// Light spreads across the whole picture, so all of it must be known before any tile is finished.
	if len(tiles) > 1 && v.session.Plan.Light.Bloom.Value(v.session.Sim.VarsIn(v.state)) > 0 {
		for i, t := range tiles {
			if err := inTile(t, drawLayers); err != nil {
				return 0, err
			}
			if err := v.inGL(func() error { return v.renderer.GatherBloom(t.core, i == len(tiles)-1) }); err != nil {
				return 0, err
			}
		}
	}

	finish := func() error { return v.drawPicture(nil) }
	// The kernels of a post layer see the whole frame, so they run once, when all tiles have given their parts.
	if post := v.post(); post != nil && len(tiles) > 1 {
		for _, t := range tiles {
			if err := inTile(t, drawLayers); err != nil {
				return 0, err
			}
			if err := v.fillPost(post, t.core); err != nil {
				return 0, err
			}
		}
		if err := inTile(tiles[0], func() error { return v.derivePost(post) }); err != nil {
			return 0, err
		}
		finish = func() error { return v.showPostTile(post) }
	}

	for _, t := range tiles {
		if err := inTile(t, finish); err != nil {
			return 0, err
		}
		part, err := v.renderer.Picture()
		if err != nil {
			return 0, err
		}
		// An image's rows count from the top, and a tile's from the bottom.
		height := v.frame.Picture[1]
		core := image.Rect(t.core.Min.X/factor, (height-t.core.Max.Y)/factor, t.core.Max.X/factor, (height-t.core.Min.Y)/factor)
		topLeft := image.Pt(t.corner[0], height-t.corner[1]-v.frame.Size[1]).Div(factor)
		picture.Paste(into.SubImage(core.Add(into.Rect.Min)).(*image.NRGBA), part, topLeft.Add(into.Rect.Min), factor)
	}
	return took, nil
}

// moveTile chooses the part of the picture that the next frame draws.
func (v *View) moveTile(corner [2]int) {
	v.frame.Corner = corner
	v.state.SetCorner(corner)
}
