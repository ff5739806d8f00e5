package plan

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Value is a number that a layer shows of each element, with the units in which it is read.
//
// Units do for values what a World does for positions. Shaders and kernels subtract an origin from each
// value, in the buffer's own type, and multiply by a power of two. They compute only with the result,
// which is called a sample. The units also take a sample on to its share of a range, from 0 to 1.
type Value struct {
	scene.Scalar
	Units
	InUnits bool // The buffer holds samples already.
}

// Rooted reports whether the buffer holds the values' square roots.
func (v Value) Rooted() bool { return v.Coding != nil && v.Coding.Power == 2 }

// Units are either stated or automatic. kernels/engine/units.h has their layout.
type Units struct {
	Stated *formula.Formula // This is the eight words of the layout.
	Auto   *scene.Buffer    // It starts with those words, which kernels/engine/range.cl writes.
}

// ExactType returns the type in which an origin is subtracted from s: float, double, long or ulong.
func ExactType(s scene.Scalar) elem.Scalar {
	switch t := s.Type.Scalar; {
	case t == elem.Double:
		return elem.Double
	case t.Real() || t.Size() < 4 || s.Component == scene.Length:
		return elem.Float
	case t.Unsigned():
		return elem.ULong
	}
	return elem.Long
}

// units are the numbers of stated Units at one moment. kernels/engine/range.cl chooses automatic ones alike.
type units struct {
	exact    elem.Scalar
	origin   float64
	exponent int
	sized    bool // Something has told how large the values are, so the exponent suits them.

	// A sample's share is (sample - pivot) × slope. If root is not 0, the scale is logarithmic: a sample
	// has had that root taken, and its share is 1/2 + log2(sample / pivot) × slope.
	pivot, slope, root float64
}

// newUnits returns units that bring a difference of the given size near 1. Their origin is the nearest
// number that the type of s holds.
func newUnits(s scene.Scalar, origin, size float64) units {
	u := units{exact: ExactType(s)}
	if size != 0 && !math.IsInf(size, 0) && !math.IsNaN(size) {
		u.exponent, u.sized = -math.Ilogb(size), true
	}
	if u.exact == elem.Double || s.Coding != nil {
		u.origin = origin
		return u
	}
	u.exponent = floatExponent(u.exponent)
	if u.exact == elem.Float {
		u.origin = float64(float32(min(max(origin, -math.MaxFloat32), math.MaxFloat32)))
		return u
	}
	low, limit := 0.0, math.Ldexp(1, 8*s.Type.Scalar.Size())
	if u.exact == elem.Long {
		low, limit = -limit/2, limit/2
	}
	u.origin = math.Floor(min(max(origin, low), math.Nextafter(limit, 0)))
	return u
}

func (u units) sample(value float64) float64 {
	return min(max(math.Ldexp(value-u.origin, u.exponent), -farthest), farthest)
}

// linearUnits returns the units of a range. Their origin is its point nearest to zero, since any other
// would round away the differences between small values.
func linearUnits(s scene.Scalar, from, to float64) units {
	origin := min(max(0, min(from, to)), max(from, to))
	if from == to {
		u := newUnits(s, origin, origin)
		u.pivot, u.slope = u.sample(from)-0.5, 1
		return u
	}
	u := newUnits(s, origin, to-from)
	u.pivot, u.slope = u.sample(from), 1/math.Ldexp(to-from, u.exponent)
	return u
}

// logUnits is like linearUnits for a logarithmic scale.
func logUnits(s scene.Scalar, from, to float64) units {
	const straight, mostOctaves = 1.0 / 256, 200 // These are explained in kernels/engine/range.cl.
	octaves := math.Log2(to) - math.Log2(from)
	if !(math.Abs(octaves) > straight) {
		return linearUnits(s, from, to)
	}
	middle := math.Sqrt(from) * math.Sqrt(to)
	u := units{exact: ExactType(s), root: 1}
	if u.exact == elem.Double || s.Coding != nil {
		u = newUnits(s, 0, middle)
		u.root = 1
	}
	if u.exact == elem.Double {
		u.root = float64(float32(max(1, math.Abs(octaves)/mostOctaves)))
	}
	u.pivot, u.slope = math.Pow(math.Ldexp(middle, u.exponent), 1/u.root), u.root/octaves
	return u
}

// scale returns the factor on a float of a buffer with that coding, which may be nil.
func (u units) scale(c *scene.Coding, v formula.Vars) float64 {
	if c == nil {
		return math.Ldexp(1, floatExponent(u.exponent))
	}
	if !u.sized {
		return 1
	}
	return min(max(math.Exp2(float64(u.exponent)/float64(c.Power)+c.Unit.Value(v)), 0x1p-126), 0x1p127)
}

func (u units) words(scale float64) [8]uint32 {
	origin := math.Float64bits(u.origin)
	switch u.exact {
	case elem.Long:
		origin = uint64(int64(u.origin))
	case elem.ULong:
		origin = uint64(u.origin)
	}
	bits := func(v float64) uint32 { return math.Float32bits(float32(v)) }
	return [8]uint32{
		bits(scale), bits(math.Ldexp(u.origin, u.exponent)), bits(u.pivot), bits(u.slope),
		uint32(origin), uint32(origin >> 32), uint32(int32(u.exponent)), bits(u.root),
	}
}

// statedValue returns s in the units that choose gives at each moment.
func statedValue(s scene.Scalar, choose func(formula.Vars) units, inputs ...*formula.Formula) Value {
	if s.Coding != nil {
		inputs = append(inputs, s.Coding.Unit)
	}
	words := make([]*formula.Formula, 8)
	for i := range words {
		words[i] = Computed(func(v formula.Vars) float64 {
			u := choose(v)
			return float64(u.words(u.scale(s.Coding, v))[i])
		}, inputs...)
	}
	return Value{Scalar: s, Units: Units{Stated: formula.Join(words...)}}
}

// Between returns s in units whose shares run from one of two ends to the other.
func Between(s scene.Scalar, ends *formula.Formula, log bool) Value {
	choose := linearUnits
	if log {
		choose = logUnits
	}
	return statedValue(s, func(v formula.Vars) units { return choose(s, ends.At(v, 0), ends.At(v, 1)) }, ends)
}

// Times returns s in units whose share is the value times a factor.
func Times(s scene.Scalar, factor *formula.Formula) Value { return Above(s, formula.Const(0), factor) }

// Above returns s in units whose share is the value less a base, times a factor.
func Above(s scene.Scalar, base, factor *formula.Formula) Value {
	return statedValue(s, func(v formula.Vars) units {
		u := newUnits(s, base.Value(v), 1/factor.Value(v))
		u.pivot, u.slope = u.sample(base.Value(v)), math.Ldexp(factor.Value(v), -u.exponent)
		return u
	}, base, factor)
}

// AtLevels returns s in units that suit comparing it with the components of levels, and those as samples.
func (r *LayerReader) AtLevels(s scene.Scalar, levels *formula.Formula) (Value, *formula.Formula) {
	// One level says nothing of the size of the doubles round it, and nor does zero of that of squares.
	squaresAtZero := Value{Scalar: s}.Rooted() && r.AtStart(levels) == 0
	if levels.Width() == 1 && (ExactType(s) == elem.Double || squaresAtZero) {
		return r.around(s, levels), formula.Const(0)
	}
	choose := func(v formula.Vars) units {
		low, high := math.Inf(1), math.Inf(-1)
		for i := range levels.Width() {
			low, high = min(low, levels.At(v, i)), max(high, levels.At(v, i))
		}
		return linearUnits(s, low, high)
	}
	samples := make([]*formula.Formula, levels.Width())
	for i := range samples {
		samples[i] = Computed(func(v formula.Vars) float64 {
			u, level := choose(v), levels.At(v, i)
			if u.exact == elem.Float && s.Coding == nil {
				level = asTyped(level)
			}
			return u.sample(level)
		}, levels)
	}
	return statedValue(s, choose, levels), formula.Join(samples...)
}

// asTyped returns the float that a kernel makes of a short decimal, so that a level of 0.7 equals its
// 0.7f. A number with more digits than a float has may lie between two floats on purpose, and is kept.
func asTyped(v float64) float64 {
	digits := v * math.Pow(10, 6-math.Floor(math.Log10(math.Abs(v))))
	if math.Abs(digits-math.Round(digits)) < 1e-6 {
		return float64(float32(v))
	}
	return v
}

// DrawsValue is like Draws for a value. One of 64 bits is narrowed by a kernel, which puts it in its
// units first. The role tells the layer's values apart.
func (r *LayerReader) DrawsValue(role string, v Value) Value {
	if v.Type.Scalar.Size() == 8 {
		samples := r.Scratch(role+" of "+v.Name, float1, v.Size...)
		samples.Planes = v.Planes
		call := NewCall("narrow.cl").ReadsValue("source", v).With("to", samples)
		r.Compute([]*scene.Buffer{samples}, call.ForKernel("narrow_values", EachElement(v.Buffer)))
		v.Scalar, v.InUnits = scene.Scalar{Buffer: samples}, true
	}
	r.Draws(v.Buffer)
	r.Draws(v.Auto)
	return v
}
