package view

import (
	"cmp"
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

// surveyCloud describes the points in these columns: their box over all frames, and their shape in one.
func (d *drafter) surveyCloud(columns []int) (cloud, error) {
	s, err := d.array.Survey(d.rows(columns), samples)
	if err != nil {
		return cloud{}, err
	}
	if d.plays() {
		all, err := d.survey(columns)
		if err != nil {
			return cloud{}, err
		}
		s.Low, s.High = all.Low, all.High
	}
	return d.cloudOf(s)
}

// boundsThroughout returns the entry of axes that hold all frames, or none if the first is all there is.
func (d *drafter) boundsThroughout(c cloud) string {
	if !d.plays() {
		return ""
	}
	low, high := c.low, c.high
	for axis := range low {
		if low[axis] == high[axis] && (axis < 2 || !c.isFlat()) { // A box needs some width.
			room := cmp.Or(c.high.Sub(c.low).Len()/50, 1)
			low[axis], high[axis] = low[axis]-room, high[axis]+room
		}
	}
	return boundsEntry(low, high)
}

func boundsEntry(low, high [3]float64) string {
	return "bounds = [" + floatList(low[:]...) + ", " + floatList(high[:]...) + "]"
}

// isFlat reports whether it lies in the plane z = 0.
func (c cloud) isFlat() bool { return c.low[2] == 0 && c.high[2] == 0 }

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
	return len(c.points) >= 300 && peaked >= 2 && c.radii.quantile(0.9) > 2*c.radii.quantile(0.25) && !c.isSurface()
}

// isSurface reports whether most points lie in a plane with their neighbours, as those of a scan do.
// A scan too may have a dense core, round the scanner.
func (c cloud) isSurface() bool {
	const neighbours = 12
	var thickness []float64
	for i := 0; i < len(c.points); i += len(c.points)/60 + 1 {
		near := c.nearest(c.points[i], neighbours)
		var spread mgl64.Mat3
		for _, q := range near {
			offset := q.Sub(c.points[i]).Mul(1 / near[len(near)-1].Sub(c.points[i]).Len())
			spread = spread.Add(offset.OuterProd3(offset))
		}
		// This is about the ratio of the least to the sum of the eigenvalues: 1/9 for a ball, and 0 for a plane.
		pairs := (spread.Trace()*spread.Trace() - spread.Mul3(spread).Trace()) / 2
		thickness = append(thickness, spread.Det()/(pairs*spread.Trace()))
	}
	return distributionOf(thickness).quantile(0.5) < 0.025
}

// overlapToClose is the radius, in spacings, at which spheres on a surface leave hardly a hole. Points
// on a lattice need less than points at random, whose sixth neighbour is far further than their first.
func (c cloud) overlapToClose() float64 {
	var first, sixth []float64
	for i := 0; i < len(c.points); i += len(c.points)/100 + 1 {
		if near := c.nearest(c.points[i], 6); near != nil {
			first = append(first, near[0].Sub(c.points[i]).Len())
			sixth = append(sixth, near[len(near)-1].Sub(c.points[i]).Len())
		}
	}
	return 0.85 * distributionOf(sixth).quantile(0.5) / distributionOf(first).quantile(0.5)
}

// nearest returns up to so many of the sampled points that lie nearest to p but not at it, the nearest first.
func (c cloud) nearest(p mgl64.Vec3, n int) (near []mgl64.Vec3) {
	reach := math.Inf(1)
	byDistance := func(q mgl64.Vec3, distance float64) int { return cmp.Compare(q.Sub(p).LenSqr(), distance) }
	for _, q := range c.points {
		if distance := q.Sub(p).LenSqr(); distance > 0 && distance < reach {
			i, _ := slices.BinarySearchFunc(near, distance, byDistance)
			near = slices.Insert(near, i, q)
			if len(near) >= n {
				near = near[:n]
				reach = near[n-1].Sub(p).LenSqr()
			}
		}
	}
	return near
}

// spacing estimates the median distance from a point to its nearest neighbour among all n points.
// They fill so many dimensions: two on a surface, and three in a liquid.
func (c cloud) spacing(n int, dimensions float64) float64 {
	var distances []float64
	for i := 0; i < len(c.points); i += len(c.points)/100 + 1 {
		for _, q := range c.nearest(c.points[i], 1) {
			distances = append(distances, q.Sub(c.points[i]).Len())
		}
	}
	return distributionOf(distances).quantile(0.5) * math.Pow(float64(len(c.points))/float64(n), 1/dimensions)
}
