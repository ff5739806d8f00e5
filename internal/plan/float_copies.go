package plan

import (
	"bytes"
	"fmt"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// FloatCopy is a buffer of 64-bit numbers that a user's shader reads through a copy in floats.
type FloatCopy struct {
	Of        *scene.Buffer
	Pos       fault.Pos       // The shader declares it here.
	Summaries []*scene.Buffer // There is one for each component. Their kernels run only when they are read.
}

// DrawsForShader is Draws for a user's shader, which gets no units, so that a copy in floats must be checked.
func (r *LayerReader) DrawsForShader(b *scene.Buffer, pos fault.Pos) *scene.Buffer {
	if b.Type.Scalar.Size() == 8 && !r.Blind() {
		c := FloatCopy{Of: b, Pos: pos}
		for component := range b.Type.Width {
			c.Summaries = append(c.Summaries, r.Summary(scene.Scalar{Buffer: b, Component: scene.Component(component)}))
		}
		r.Layer.FloatCopies = append(r.Layer.FloatCopies, c)
	}
	return r.Draws(b)
}

// DrawsWords declares that OpenGL reads the bits of b in place, whatever its type is.
func (r *LayerReader) DrawsWords(b *scene.Buffer) { r.fetches(b, b.Type.Size()/8) }

// Check returns an error if floats spoil a component, given the contents of its summary.
func (c FloatCopy) Check(component int, summary []byte) error {
	number := c.Summaries[component].Type.Scalar
	least, greatest := summary[8*minLane:][:8], summary[8*maxLane:][:8]
	low, high := number.Get(least), number.Get(greatest)
	blurredIntegers := low == high && !number.Real() && !bytes.Equal(least, greatest) // Even a float64 takes them for one.
	if !blurredIntegers && floatsHold(low, high) {
		return nil
	}
	name := c.Of.Name
	if c.Of.Type.Width > 1 {
		name += "." + scene.Component(component).String()
	}
	index, read := "i", "texelFetch(%s, %s).xy, which is the low and the high word"
	if c.Of.Type.Width > 1 {
		index = fmt.Sprintf("%d * i + %d", c.Of.Type.Size()/8, component)
	}
	if number == elem.Double {
		read = "packDouble2x32(texelFetch(%s, %s).xy)"
	}
	return fault.Inputf(c.Pos, "the shader reads %s as floats, which spoil its values from %.17g to %.17g", name, low, high).
		Try("Declare it as: uniform usamplerBuffer %s;\nThen element i is exactly "+read+". For a vertex, i is gl_VertexID.", c.Of.Name, c.Of.Name, index)
}

// floatsHold reports whether floats tell apart as many values from low to high as a colour has levels.
func floatsHold(low, high float64) bool {
	const levels, noise = 256, 0x1p-44
	size := max(-low, high)
	switch {
	case low > high || float64(float32(low)) == low && float64(float32(high)) == high:
		return true // There are no finite values, or they are floats already.
	case size > math.MaxFloat32 || size < 0x1p-126:
		return false
	case high-low < noise*size && size < 0x1p43:
		return true // This is a constant, with the rounding errors of doubles.
	}
	return low == high || math.Ldexp(levels, math.Ilogb(size)-23) <= high-low
}
