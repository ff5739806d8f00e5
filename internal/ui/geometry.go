package ui

// Point is a place, as x and y.
type Point = [2]float64

// Rect is a rectangle.
type Rect struct{ X, Y, W, H float64 }

// Has reports whether a point is inside.
func (r Rect) Has(x, y float64) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Inset shrinks the rectangle from each side.
func (r Rect) Inset(x, y float64) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Less takes margins off the left, right, bottom and top.
func (r Rect) Less(m [4]float64) Rect {
	return Rect{r.X + m[0], r.Y + m[3], r.W - m[0] - m[1], r.H - m[2] - m[3]}
}

// CutLeft takes a part of that width off the left edge, and returns it.
func (r *Rect) CutLeft(width float64) Rect {
	r.X += width
	r.W -= width
	return Rect{r.X - width, r.Y, width, r.H}
}

// CutRight is CutLeft for the right edge.
func (r *Rect) CutRight(width float64) Rect {
	r.W -= width
	return Rect{r.X + r.W, r.Y, width, r.H}
}

// CutTop takes a part of that height off the top, and returns it.
func (r *Rect) CutTop(height float64) Rect {
	r.Y += height
	r.H -= height
	return Rect{r.X, r.Y - height, r.W, height}
}

// CutBottom is CutTop for the bottom edge.
func (r *Rect) CutBottom(height float64) Rect {
	r.H -= height
	return Rect{r.X, r.Y + r.H, r.W, height}
}

// Column returns part i of n equal parts side by side, with a gap between them.
func (r Rect) Column(i, n int) Rect {
	const gap = 6
	width := (r.W + gap) / float64(n)
	return Rect{r.X + float64(i)*width, r.Y, width - gap, r.H}
}

// Centred returns a rectangle of a size in the middle of r.
func (r Rect) Centred(width, height float64) Rect { return r.Inset((r.W-width)/2, (r.H-height)/2) }

// Middle returns the y halfway down.
func (r Rect) Middle() float64 { return r.Y + r.H/2 }

// Bottom returns the y of the lower edge.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Around returns a square round a point.
func Around(p Point, radius float64) Rect {
	return Rect{p[0] - radius, p[1] - radius, 2 * radius, 2 * radius}
}

// within returns the part of r that lies in another. The zero Rect stands for everywhere.
func (r Rect) within(other Rect) Rect {
	if other == (Rect{}) {
		return r
	}
	x, y := max(r.X, other.X), max(r.Y, other.Y)
	return Rect{x, y, max(0, min(r.X+r.W, other.X+other.W)-x), max(0, min(r.Bottom(), other.Bottom())-y)}
}
