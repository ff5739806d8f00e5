package plot

import (
	"math"

	"gonum.org/v1/plot/vg"

	"tandem/internal/curve"
)

// drawMarkers leaves out a marker that would lie on an earlier one, to within a third of its radius.
func (d *drawer) drawMarkers(s Series, places []curve.Point) {
	if s.Marker == "" || !(s.MarkerSize > 0) {
		return
	}
	cell := max(d.Pixel, s.MarkerSize/6)
	taken := map[[2]int32]bool{}
	for _, p := range places {
		at := point(p.X, p.Y)
		if p.IsGap() || !d.frame.Contains(at) {
			continue
		}
		key := [2]int32{int32(p.X / cell), int32(p.Y / cell)}
		if taken[key] {
			continue
		}
		taken[key] = true
		d.drawMarker(s, at)
	}
}

// drawMarker draws shapes that look about as heavy as one another.
func (d *drawer) drawMarker(s Series, at vg.Point) {
	radius := s.MarkerSize / 2
	corners := func(count int, turn, scale float64) (all []vg.Point) {
		for i := range count {
			sin, cos := math.Sincos(2 * math.Pi * (float64(i)/float64(count) + turn))
			all = append(all, at.Add(point(scale*radius*sin, scale*radius*cos)))
		}
		return all
	}
	outline := lineStyle(s.Color, max(0.75*s.Width, 0.5))
	var path vg.Path
	switch s.Marker {
	case Disc, Ring:
		path.Move(at.Add(point(radius, 0)))
		path.Arc(at, vg.Length(radius), 0, 2*math.Pi)
		path.Close()
	case Square:
		addPolygon(&path, corners(4, 0.125, 1.25))
	case Diamond:
		addPolygon(&path, corners(4, 0, 1.25))
	case Triangle:
		addPolygon(&path, corners(3, 0, 1.35))
	case Cross:
		ends := corners(4, 0.125, 1.25)
		d.strokeAll(outline, [][]vg.Point{{ends[0], ends[2]}, {ends[1], ends[3]}})
	case Plus:
		ends := corners(4, 0, 1.25)
		d.strokeAll(outline, [][]vg.Point{{ends[0], ends[2]}, {ends[1], ends[3]}})
	}
	if s.Marker == Ring {
		d.frame.SetLineStyle(outline)
		d.Canvas.Stroke(path)
		return
	}
	d.fillPath(path, s.Color)
}
