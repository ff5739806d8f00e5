package render

import (
	"regexp"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// binding is a variable of a user's shader, with the buffer or the value of its name in the scene.
type binding struct {
	declaration

	// One of these is set, or neither after an error.
	buffer *scene.Buffer
	value  *formula.Formula
	// words says that the shader reads each 64-bit number of the buffer as a uvec2 of its bits.
	words bool

	// scalar is "float", "int" or "uint", and width is the number of those in the variable.
	// scalar is empty for a type that takes no numbers, such as a sampler or an array.
	scalar string
	width  int
	live   *formula.Formula // Unless it is nil, a vertex input has only so many elements in the present frame.
}

func newBinding(r *plan.LayerReader, d declaration) binding {
	b := binding{declaration: d, width: 1}
	b.buffer, b.value = r.Named(d.name, d.pos)
	if !d.array {
		b.scalar, b.width = parseGLSLType(d.glslType)
	}
	return b
}

var vectorType = regexp.MustCompile(`^([iub]?)vec([234])$`)

// parseGLSLType returns the scalar and the width of a binding. OpenGL sets a bool as an int.
func parseGLSLType(name string) (scalar string, width int) {
	if match := vectorType.FindStringSubmatch(name); match != nil {
		byPrefix := map[string]string{"": "float", "i": "int", "b": "int", "u": "uint"}
		return byPrefix[match[1]], int(match[2][0] - '0')
	}
	switch name {
	case "float", "int", "uint":
		return name, 1
	case "bool":
		return "int", 1
	case "mat4":
		return "float", 16
	}
	return "", 1
}

// newUniform is like newBinding, and checks that the uniform's type suits what it gets.
func newUniform(r *plan.LayerReader, d declaration) binding {
	b := newBinding(r, d)
	switch {
	case b.buffer != nil && b.buffer.Type.Width > 4:
		r.Fail(fault.Inputf(d.pos, "%s is a %s, and GLSL reads at most four components", d.name, b.buffer.Kind()).Try("Use a narrower type."), d.pos)
	case b.buffer != nil && b.buffer.Type.Scalar.Size() == 8 && d.glslType == "usamplerBuffer" && !d.array:
		b.words = true
		r.DrawsWords(b.buffer)
	case b.buffer != nil:
		b.buffer = r.DrawsForShader(b.buffer, d.pos)
		if want := samplerOf(b.buffer, b.buffer.Type); d.glslType != want || d.array {
			r.Fail(fault.Inputf(d.pos, "%s is a %s, which a %s cannot read", d.name, b.buffer.Kind(), d.glslType).
				Try("Declare it as: uniform %s %s;", want, d.name), d.pos)
		}
	case b.value != nil && !b.suitsValue():
		r.Fail(fault.Inputf(d.pos, "%s has %d components, and cannot be this %s", d.name, b.value.Width(), d.glslType).
			Try("A value is a float, int, uint or bool, a vector of those, or a mat4; an array needs a buffer."), d.pos)
	}
	return b
}

// suitsValue reports whether the variable can hold its value. A scalar fills any vector, and a
// variable may take just the first components of the mouse, or of a size.
func (b *binding) suitsValue() bool {
	given := b.value.Width()
	switch {
	case b.scalar == "":
		return false
	case given > b.width:
		return b.value.Needs&formula.Mouse != 0 || b.value.Narrowed(b.width).Width() == b.width
	}
	return given == b.width || given == 1
}

// suitsAttribute reports whether the variable, as a vertex input, can be fed from its buffer.
func (b *binding) suitsAttribute() bool {
	if b.buffer == nil || b.buffer.Format != nil || b.buffer.Type.Width > 4 {
		return false
	}
	if b.scalar == "" || b.width > 4 {
		return false
	}
	// OpenGL reads a buffer of 64-bit integers through a copy in floats.
	given := b.buffer.Type.Scalar
	return b.scalar == "float" || (!given.Real() && given.Size() < 8)
}

// checkFloats refuses a value that a uniform of floats would hold as zero or as infinity.
func (b *binding) checkFloats(vars formula.Vars) error {
	if b.scalar != "float" {
		return nil
	}
	var stored [4]byte
	for i := range b.width {
		if err := elem.Float.Put(stored[:], b.value.At(vars, i)); err != nil {
			return err
		}
	}
	return scene.CheckUnderflow(elem.Type{Scalar: elem.Float, Width: b.width}, b.value, vars)
}

// setValue sets the uniform to its value. An integer uniform refuses a value that it cannot hold exactly.
func (b *binding) setValue(c *canvas, vars formula.Vars) {
	var floats [16]float32
	var ints [4]int32
	var uints [4]uint32
	for i := range b.width {
		v := b.value.At(vars, i)
		exact := true
		switch b.scalar {
		case "int":
			ints[i] = int32(v)
			exact = float64(ints[i]) == v
		case "uint":
			uints[i] = uint32(v)
			exact = float64(uints[i]) == v
		default:
			floats[i] = float32(v)
		}
		if !exact {
			c.fail(fault.Inputf(b.pos, "%s is %v, which is no %s", b.name, v, b.scalar).Try("Declare it as a float, or round it in the scene."))
		}
	}
	if err := b.checkFloats(vars); err != nil {
		c.fail(fault.Inputf(b.pos, "%s is a %s, and %v", b.name, b.glslType, err).Try("Shaders compute in floats: choose other units."))
	}
	location := c.uniform(b.name)
	if location < 0 {
		return
	}
	switch {
	case b.width == 16:
		c.setMatrix(b.name, floats)
	case b.scalar == "int":
		byWidth := [...]func(int32, int32, *int32){1: gl.Uniform1iv, gl.Uniform2iv, gl.Uniform3iv, gl.Uniform4iv}
		byWidth[b.width](location, 1, &ints[0])
	case b.scalar == "uint":
		byWidth := [...]func(int32, int32, *uint32){1: gl.Uniform1uiv, gl.Uniform2uiv, gl.Uniform3uiv, gl.Uniform4uiv}
		byWidth[b.width](location, 1, &uints[0])
	default:
		byWidth := [...]func(int32, int32, *float32){1: gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv}
		byWidth[b.width](location, 1, &floats[0])
	}
}
