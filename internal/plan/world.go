package plan

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// World holds the units of space in which one view is drawn. Tandem's shaders and kernels compute in
// floats, so they get each position less Origin, and times 2^Exponent. That brings what is seen near 1,
// wherever it lies and however large it is. A power of two rounds nothing.
type World struct {
	Origin   [3]float64
	Exponent int
}

// farthest bounds the numbers in any units. What lies beyond is far out of sight, and must only not overflow.
const farthest = 1e30

// WorldOf returns the units of the view whose variables these are.
func WorldOf(v formula.Vars) World {
	return World{[3]float64(v[scene.WorldSlot:]), int(v[scene.WorldSlot+3])}
}

// Slots returns w as WorldOf reads it.
func (w World) Slots() [4]float64 {
	return [4]float64{w.Origin[0], w.Origin[1], w.Origin[2], float64(w.Exponent)}
}

// Length converts a length of the scene.
func (w World) Length(length float64) float64 {
	return min(max(math.Ldexp(length, w.Exponent), -farthest), farthest)
}

// Point converts a position of the scene.
func (w World) Point(p [3]float64) [3]float64 {
	for axis := range p {
		p[axis] = w.Length(p[axis] - w.Origin[axis])
	}
	return p
}

// Plane converts the distance of a plane from the scene's origin, along its unit normal.
func (w World) Plane(normal [3]float64, at float64) float64 {
	return w.Length(at - mgl64.Vec3(w.Origin).Dot(normal))
}

// Floats returns w as kernels/engine/units.h and shaders/units.glsl take it. The origin is in units,
// as the sum of two floats. The factor follows the first of them, and the exponent the second.
func (w World) Floats() (floats [8]float64) {
	for axis, at := range w.Origin {
		at = w.Length(at)
		floats[axis] = float64(float32(at))
		floats[4+axis] = at - floats[axis]
	}
	floats[3] = math.Ldexp(1, floatExponent(w.Exponent))
	floats[7] = float64(w.Exponent)
	return floats
}

// floatExponent returns the nearest exponent of two that a normal float can have.
func floatExponent(exponent int) int { return min(max(exponent, -126), 127) }

// perView returns a vector whose components a Go function computes from the view's units.
func perView(width int, compute func(w World, v formula.Vars, i int) float64, inputs ...*formula.Formula) *formula.Formula {
	f := formula.Following(inputs...)
	f.Needs |= formula.View
	for i := range width {
		f.Parts = append(f.Parts, func(v formula.Vars) float64 { return compute(WorldOf(v), v, i) })
	}
	return f
}

// InView returns a scalar that a Go function computes from the view's units.
func InView(compute func(World, formula.Vars) float64, inputs ...*formula.Formula) *formula.Formula {
	return perView(1, func(w World, v formula.Vars, _ int) float64 { return compute(w, v) }, inputs...)
}

// InWorld converts a length from the scene's units to the view's.
func InWorld(length *formula.Formula) *formula.Formula {
	return InView(func(w World, v formula.Vars) float64 { return w.Length(length.Value(v)) }, length)
}

// Places is a buffer of positions, as OpenGL reads it.
type Places struct {
	*scene.Buffer
	InUnits bool // A kernel has put them in the view's units already.
}

// DrawsPositions is like Draws for positions. Those that a float cannot hold are narrowed by a kernel,
// which subtracts the view's origin first.
func (r *LayerReader) DrawsPositions(b *scene.Buffer) Places {
	if ExactType(scene.Scalar{Buffer: b}) == elem.Float {
		return Places{Buffer: r.Draws(b)}
	}
	return r.narrowPositions(b, NewCall("narrow.cl"))
}

// DrawsTrails is like DrawsPositions for the ring of kernels/engine/trails.cl.
func (r *LayerReader) DrawsTrails(ring *scene.Buffer) Places {
	if ring.Type.Scalar.Real() {
		return r.DrawsPositions(ring)
	}
	return r.narrowPositions(ring, NewCall("narrow.cl").Define("MARKED", 1))
}

func (r *LayerReader) narrowPositions(b *scene.Buffer, call Call) Places {
	floats := r.Scratch("places of "+b.Name, float4, b.Size...)
	floats.Planes = b.Planes
	call.ReadsPositions("position", b).With("to", floats)
	r.Compute([]*scene.Buffer{floats}, call.ForKernel("narrow_positions", EachElement(b)))
	return Places{Buffer: r.Draws(floats), InUnits: true}
}
