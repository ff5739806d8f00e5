package engine

import (
	"context"
	"image"
	"math"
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

// longestSide is that of a frame that any driver can hold.
const longestSide = 8192

// Tile is the size of one frame: all that is drawn, unless that is too much for any driver to
// be sure of holding.
func (o Viewport) Tile() [2]int {
	const largest, tile = 4096 * 4096, 2048
	size := o.Drawn()
	if o.Supersample == 0 || max(size[0], size[1]) <= longestSide && size[0]*size[1] <= largest {
		return size
	}
	side := tile / o.Supersample * o.Supersample
	return [2]int{min(size[0], side), min(size[1], side)}
}

// Screenshot draws the present state at the view's size, tile by tile if need be.
func (v *View) Screenshot(ctx context.Context) (*image.NRGBA, error) {
	whole, tile, factor := v.Drawn(), v.Tile(), max(v.Supersample, 1)
	if tile != whole {
		if err := v.overview(); err != nil {
			return nil, err
		}
	}
	img := image.NewNRGBA(image.Rect(0, 0, v.Size[0], v.Size[1]))
	var took time.Duration
	for y := 0; y < whole[1]; y += tile[1] {
		for x := 0; x < whole[0]; x += tile[0] {
			if err := v.session.Interrupted(ctx); err != nil {
				return nil, err
			}
			start := time.Now()
			v.frame.Corner = [2]int{x, y}
			if err := v.Draw(nil); err != nil {
				return nil, err
			}
			v.Finish()
			took += time.Since(start)
			part, err := v.renderer.Picture()
			if err != nil {
				return nil, err
			}
			picture.Paste(img, part, image.Pt(x/factor, (whole[1]-y-tile[1])/factor), factor)
		}
	}
	v.Count(took)
	return img, nil
}

// overview draws the whole picture small, where its tiles need a bloom that crosses their edges.
func (v *View) overview() error {
	if v.session.Plan.Light.Bloom.Value(v.session.Sim.Vars) <= 0 {
		return nil
	}
	whole, tile, scale := v.Drawn(), v.Tile(), v.scale
	// It has as many pixels as a tile, so that a long, thin picture keeps some height.
	shrink := min(math.Sqrt(float64(tile[0]*tile[1])/float64(whole[0])/float64(whole[1])), longestSide/float64(max(whole[0], whole[1])))
	small := [2]int{max(1, int(float64(whole[0])*shrink+0.5)), max(1, int(float64(whole[1])*shrink+0.5))}
	if err := v.reframe(small, small, scale*shrink); err != nil {
		return err
	}
	if err := v.Draw(nil); err != nil {
		return err
	}
	return v.reframe(tile, whole, scale)
}
