package engine

import (
	"image"

	"tandem/internal/plan"
)

const (
	// Any driver can hold a frame within these limits. A larger picture is drawn in tiles.
	longestSide, mostPixels = 8192, 4096 * 4096

	tileSide = 2048 // No tile is larger, unless its margin is wide.
	// Tiles overlap, and this much at their inner edges is thrown away. So whatever reads the pixels
	// round it, as the smoothing of a raycast's edges does, finds them at a seam too.
	tileMargin = 64
)

// tile is one frame of a picture. It counts device pixels from the picture's bottom left.
type tile struct {
	corner [2]int
	core   image.Rectangle // This part of it goes into the picture.
}

// Tile is the size of one frame: all that is drawn, unless that is too much for any driver to
// be sure of holding.
func (o Viewport) Tile() [2]int {
	size := o.Drawn()
	side, most := min(max(tileSide, 4*o.margin()), 2*tileSide), mostPixels
	if o.Plan.SmallTiles {
		most = side * side
	}
	if o.Supersample == 0 || max(size[0], size[1]) <= longestSide && size[0]*size[1] <= most {
		return size
	}
	for axis, whole := range size {
		size[axis] = whole - roundUp(max(whole-side, 0), o.tileGrid())
	}
	return size
}

// margin is how much is thrown away at a tile's inner edges.
func (o Viewport) margin() int {
	margin := tileMargin
	if o.Plan.Reaches {
		margin += int(plan.Reach(float64(o.Drawn()[1])))
	}
	return roundUp(margin, o.tileGrid())
}

// tileGrid divides the corner of every tile. A seam then cuts no pixel of the finished picture, and
// the patterns in which kernels take their samples go on across it.
func (o Viewport) tileGrid() int { return 4 * max(o.Supersample, 1) }

// tiles cuts the picture up. No tile reaches past the picture, so that an edge of the picture is an
// edge for kernels too.
func (o Viewport) tiles() (all []tile) {
	whole, size := o.Drawn(), o.Tile()
	for _, y := range cut(whole[1], size[1], o.tileGrid(), o.margin()) {
		for _, x := range cut(whole[0], size[0], o.tileGrid(), o.margin()) {
			all = append(all, tile{[2]int{x.corner, y.corner}, image.Rect(x.from, y.from, x.to, y.to)})
		}
	}
	return all
}

// span is a tile along one axis. Its core goes from one pixel to just before another.
type span struct{ corner, from, to int }

func cut(whole, size, grid, margin int) (spans []span) {
	for from := 0; from < whole; {
		s := span{corner: min(max(from-margin, 0), whole-size), from: from, to: whole}
		if s.corner+size < whole {
			s.to = (s.corner + size - margin) / grid * grid
		}
		spans = append(spans, s)
		from = s.to
	}
	return spans
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
