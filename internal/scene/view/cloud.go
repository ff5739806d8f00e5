package view

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/files/data"
)

// cloud describes the shape of a set of points, after its origin is subtracted.
type cloud struct {
	far       bool          // It lies so far from the origin that floats would blur it.
	origin    []elem.Number // It is nil if floats can hold the points as they are.
	low, high mgl64.Vec3
	points    []mgl64.Vec3 // These are a sample of the finite points.
	middle    mgl64.Vec3   // This is their median on each axis.
	radii     distribution // These are their distances from the middle.
}

func (d *drafter) cloudOf(s data.Survey) (c cloud, err error) {
	var origin mgl64.Vec3
	for axis, low := range s.Low {
		if high := s.High[axis]; low < high && max(-low, high) > 100*(high-low) {
			c.origin = s.Centre()
		}
	}
	if d.host != nil { // All the data of a scene must have one origin, to lie where it belongs.
		c.far = c.origin != nil && d.host.Origin == nil
		c.origin = d.host.Origin
	}
	for axis, at := range c.origin {
		origin[axis] = at.Float()
	}
	copy(c.low[:], s.Low)
	copy(c.high[:], s.High)
	c.low, c.high = c.low.Sub(origin), c.high.Sub(origin)
	for i := range s.Samples[0] {
		var p mgl64.Vec3
		for axis, values := range s.Samples {
			p[axis] = values[i] - origin[axis]
		}
		if p.Len() < math.Inf(1) {
			c.points = append(c.points, p)
		}
	}
	if c.size() > 1e150 { // The squares of distances would overflow.
		return c, refuse("a coordinate reaches %g, which is too far to draw", c.size()).Try("Remove that point, or change the unit.")
	}
	if c.points == nil {
		return c, refuse("no point has a finite place").Try("Pick other columns.")
	}
	for axis := range c.middle {
		c.middle[axis] = c.distribution(func(p mgl64.Vec3) float64 { return p[axis] }).quantile(0.5)
	}
	c.radii = c.distribution(func(p mgl64.Vec3) float64 { return p.Sub(c.middle).Len() })
	return c, nil
}

// numberType is the type that holds its coordinates.
func (c cloud) numberType() string {
	if c.far {
		return "double"
	}
	return realType(c.size())
}

// size returns the largest coordinate.
func (c cloud) size() float64 { return max(-slices.Min(c.low[:]), slices.Max(c.high[:])) }

// distribution returns that of some quantity over the sampled points.
func (c cloud) distribution(of func(mgl64.Vec3) float64) distribution {
	values := make([]float64, len(c.points))
	for i, p := range c.points {
		values[i] = of(p)
	}
	return distributionOf(values)
}

// clustered reports whether the points have a dense core and a thin halo, as stars do, unlike a scan
// or a filled box.
func (c cloud) clustered() bool {
	peaked := 0
	for axis := range 3 {
		// The ratio of these two spans is 1.8 for points spread evenly, and 2.4 for a bell curve.
		s := c.distribution(func(p mgl64.Vec3) float64 { return p[axis] })
		if inner := s.quantile(0.75) - s.quantile(0.25); inner > 0 && s.quantile(0.95)-s.quantile(0.05) > 2.2*inner {
			peaked++
		}
	}
	return len(c.points) >= 300 && peaked >= 2 && c.radii.quantile(0.9) > 2*c.radii.quantile(0.25)
}

// spacing estimates the median distance from a point to its nearest neighbour among all n points.
// It assumes that they lie on a surface.
func (c cloud) spacing(n int) float64 {
	var nearest []float64
	for i := 0; i < len(c.points); i += len(c.points)/100 + 1 {
		least := math.Inf(1)
		for _, q := range c.points {
			if d := q.Sub(c.points[i]).LenSqr(); d > 0 && d < least {
				least = d
			}
		}
		nearest = append(nearest, math.Sqrt(least))
	}
	return distributionOf(nearest).quantile(0.5) * math.Sqrt(float64(len(c.points))/float64(n))
}
