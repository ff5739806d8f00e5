package figure

import "gonum.org/v1/plot/vg"

// region is rectangles that do not overlap.
type region []vg.Rectangle

func isEmpty(r vg.Rectangle) bool { return r.Min.X >= r.Max.X || r.Min.Y >= r.Max.Y }

func intersection(a, b vg.Rectangle) vg.Rectangle {
	return rectangle(max(a.Min.X, b.Min.X), max(a.Min.Y, b.Min.Y), min(a.Max.X, b.Max.X), min(a.Max.Y, b.Max.Y))
}

func rectangle(left, bottom, right, top vg.Length) vg.Rectangle {
	return vg.Rectangle{Min: vg.Point{X: left, Y: bottom}, Max: vg.Point{X: right, Y: top}}
}

// without returns what is left when a rectangle is cut out.
func (all region) without(cut vg.Rectangle) (left region) {
	for _, r := range all {
		hole := intersection(r, cut)
		if isEmpty(hole) {
			left = append(left, r)
			continue
		}
		for _, side := range []vg.Rectangle{
			rectangle(r.Min.X, r.Min.Y, r.Max.X, hole.Min.Y),
			rectangle(r.Min.X, hole.Max.Y, r.Max.X, r.Max.Y),
			rectangle(r.Min.X, hole.Min.Y, hole.Min.X, hole.Max.Y),
			rectangle(hole.Max.X, hole.Min.Y, r.Max.X, hole.Max.Y),
		} {
			if !isEmpty(side) {
				left = append(left, side)
			}
		}
	}
	return left
}

// outline returns one path for all the rectangles, so that no seam shows where they meet.
func (all region) outline() (p vg.Path) {
	for _, r := range all {
		p = append(p, r.Path()...)
	}
	return p
}
