package plan

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Profile is a straight line through a field.
type Profile struct {
	Field scene.Scalar
	// From and To are its ends, and Low and High the corners of the box that the field fills. Each has a
	// component for each of the field's axes.
	From, To, Low, High *formula.Formula
}

// Length returns the distance between its ends.
func (p Profile) Length() *formula.Formula {
	return Computed(func(v formula.Vars) (length float64) {
		for axis := range p.Field.Size {
			length = math.Hypot(length, p.To.At(v, axis)-p.From.At(v, axis))
		}
		return length
	}, p.From, p.To)
}

// crossings are the points at which a profile is sampled. It has one at the middle of each cell along the
// axis that it follows most closely, so that a line along a row gives that row's own values.
type crossings struct {
	start, stride [3]float64 // These are in cells, whose middles are at whole numbers.
	count         float64
	// shares are those of the whole line at which the first one's cell begins, and the last one's ends.
	shares [2]float64
}

func (p Profile) crossings(vars formula.Vars) (c crossings) {
	var from, way [3]float64
	major := 0
	for axis, size := range p.Field.Size {
		density := size.Value(vars) / (p.High.At(vars, axis) - p.Low.At(vars, axis))
		from[axis] = (p.From.At(vars, axis)-p.Low.At(vars, axis))*density - 0.5
		way[axis] = (p.To.At(vars, axis) - p.From.At(vars, axis)) * density
		if !(math.Abs(from[axis])+math.Abs(way[axis]) < 1e30) {
			return crossings{}
		}
		if math.Abs(way[axis]) > math.Abs(way[major]) {
			major = axis
		}
	}
	const slack = 1e-6 // An end that is at a cell's middle but for rounding counts as there.
	low := max(0, math.Ceil(min(from[major], from[major]+way[major])-slack))
	high := min(p.Field.Size[major].Value(vars)-1, math.Floor(max(from[major], from[major]+way[major])+slack))
	if way[major] == 0 || low > high {
		return crossings{}
	}
	first := low
	if way[major] < 0 {
		first = high
	}
	c.count = high - low + 1
	share, each := (first-from[major])/way[major], 1/math.Abs(way[major])
	for axis := range from {
		c.start[axis] = from[axis] + share*way[axis]
		c.stride[axis] = way[axis] / math.Abs(way[major])
	}
	c.shares = [2]float64{share - each/2, share + (c.count-0.5)*each}
	return c
}

// SampleProfile plans the sampling of a line, whose ends lie at those of an interval of x. The result lacks
// only what the plot's axes and style decide.
func (r *LayerReader) SampleProfile(name string, p Profile, interval *formula.Formula) Samples {
	cells := p.Field.Extent()
	inputs := []*formula.Formula{p.From, p.To, p.Low, p.High, cells, interval}
	vector := func(width int, get func(c crossings, v formula.Vars, i int) float64) *formula.Formula {
		parts := make([]*formula.Formula, width)
		for i := range parts {
			parts[i] = Computed(func(v formula.Vars) float64 { return get(p.crossings(v), v, i) }, inputs...)
		}
		return formula.Join(parts...)
	}
	count := vector(1, func(c crossings, _ formula.Vars, _ int) float64 { return c.count })
	longest := Computed(func(v formula.Vars) float64 { return max(cells.At(v, 0), cells.At(v, 1), cells.At(v, 2)) }, cells)
	values := r.Scratch("line of "+name, elem.Type{Scalar: realType(ExactType(p.Field)), Width: 1}, longest)
	call := NewCall("profile.cl").ReadsExactly("source", p.Field).Define("REAL", values.Type.Scalar).
		With("cells", cells).With("count", count).With("values", values).
		With("start", vector(3, func(c crossings, _ formula.Vars, i int) float64 { return c.start[i] })).
		With("stride", vector(3, func(c crossings, _ formula.Vars, i int) float64 { return c.stride[i] }))
	r.Compute([]*scene.Buffer{values}, call.ForKernel("profile", EachElement(values), 64))
	sampled := vector(2, func(c crossings, v formula.Vars, i int) float64 {
		return (1-c.shares[i])*interval.At(v, 0) + c.shares[i]*interval.At(v, 1)
	})
	return Samples{Y: scene.Scalar{Buffer: values}, Interval: sampled, Cells: count, Count: count}
}
