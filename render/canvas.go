package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/formula"
	"tandem/internal/ogl"
	"tandem/internal/scene"
)

// canvas is what layers draw with. It owns the GL objects that contexts do not or should not
// share: the vertex array, and programs, whose uniforms would be shared too.
// The first error sticks in err, and nothing is drawn after it.
type canvas struct {
	*Frame
	err error

	programs map[programKey]*program
	maps     map[string]uint32
	array    uint32
	views    [maxUnits]uint32 // buffer textures, by unit

	largestTexture, largestView int

	program *program
	unit    uint32
	matrix  [16]float32
	field   bool
}

const maxUnits = 16

func (c *canvas) create() {
	c.programs, c.maps = map[programKey]*program{}, map[string]uint32{}
	c.largestTexture, c.largestView = ogl.Limit(gl.MAX_TEXTURE_SIZE), ogl.Limit(gl.MAX_TEXTURE_BUFFER_SIZE)
	var array uint32
	var views [maxUnits]uint32
	gl.GenVertexArrays(1, &array)
	gl.GenTextures(maxUnits, &views[0])
	c.array, c.views = array, views
}

func (c *canvas) release() {
	gl.UseProgram(0)
	for _, p := range c.programs {
		gl.DeleteProgram(p.id)
	}
	for _, texture := range c.maps {
		gl.DeleteTextures(1, &texture)
	}
	array, views := c.array, c.views
	gl.DeleteVertexArrays(1, &array)
	gl.DeleteTextures(maxUnits, &views[0])
}

// begin sets the one blend that serves all layers: colours are premultiplied, and light that
// only adds has an alpha of zero.
func (c *canvas) begin(frame *Frame) {
	c.Frame, c.err = frame, nil
	for i, v := range frame.Pose.Matrix() {
		c.matrix[i] = float32(v)
	}
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.DepthFunc(gl.LEQUAL)
	gl.Enable(gl.PROGRAM_POINT_SIZE)
}

func (c *canvas) beginLayer(depth, opaque, field bool) {
	if c.field = field; depth {
		gl.Enable(gl.DEPTH_TEST)
	} else {
		gl.Disable(gl.DEPTH_TEST)
	}
	gl.DepthMask(opaque)
}

func (c *canvas) endLayers() {
	gl.Disable(gl.BLEND)
	gl.Disable(gl.DEPTH_TEST)
}

// use selects a file of shaders/, compiled with the given lines of #define.
func (c *canvas) use(file string, defines ...string) {
	key := programKey{file: file}
	copy(key.defines[:], defines)
	if c.programs[key] == nil && c.err == nil {
		var p *program
		if p, c.err = buildProgram(key); c.err == nil {
			c.programs[key] = p
		}
	}
	if c.err == nil {
		c.program, c.unit = c.programs[key], 0
		gl.UseProgram(c.program.id)
		gl.BindVertexArray(c.array)
	}
}

// layer is use for a shader that includes layer.glsl.
func (c *canvas) layer(file string, defines ...string) {
	c.use(file, defines...)
	matrix := c.matrix
	gl.UniformMatrix4fv(c.uniform("camera"), 1, false, &matrix[0])
	c.floats("window", float64(c.Size[0]), float64(c.Size[1]))
	c.bool("is_field", c.field)
}

func flag(name string, on bool) string {
	if on {
		return name
	}
	return ""
}

func (c *canvas) uniform(name string) int32 {
	if c.err != nil {
		return -1
	}
	return c.program.uniform(name)
}

func (c *canvas) floats(name string, v ...float64) {
	switch at := c.uniform(name); {
	case at < 0:
	case len(v) == 1:
		gl.Uniform1f(at, float32(v[0]))
	case len(v) == 2:
		gl.Uniform2f(at, float32(v[0]), float32(v[1]))
	case len(v) == 3:
		gl.Uniform3f(at, float32(v[0]), float32(v[1]), float32(v[2]))
	default:
		gl.Uniform4f(at, float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3]))
	}
}

// value sets a uniform of as many floats as f has components.
func (c *canvas) value(name string, f *formula.Formula) {
	var v [4]float64
	for i := range f.Width() {
		v[i] = f.At(c.Vars, i)
	}
	c.floats(name, v[:f.Width()]...)
}

func (c *canvas) int(name string, v int) {
	if at := c.uniform(name); at >= 0 {
		gl.Uniform1i(at, int32(v))
	}
}

func (c *canvas) bool(name string, v bool) {
	if v {
		c.int(name, 1)
	} else {
		c.int(name, 0)
	}
}

// texture binds to the next free unit.
func (c *canvas) texture(name string, target, texture uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + c.unit)
	gl.BindTexture(target, texture)
	c.int(name, int(c.unit))
	c.unit++
}

// source binds a buffer, seen as elements of type t, or an image, to a sampler.
func (c *canvas) source(name string, b *scene.Buffer, t elem.Type) {
	object := c.Objects[b.Index]
	switch {
	case b.Format != nil && len(b.Size) == 3:
		c.texture(name, gl.TEXTURE_3D, object)
	case b.Format != nil:
		c.texture(name, gl.TEXTURE_2D, object)
	default:
		if cells := c.count(b) / max(b.Planes, 1); cells > c.largestView && c.err == nil {
			c.err = fault.Machinef("%s has %d elements, and OpenGL here reads at most %d of a buffer", b.Name, cells, c.largestView).Try("Draw a smaller buffer that a [[derive]] pass fills.")
		}
		c.texture(name, gl.TEXTURE_BUFFER, c.views[c.unit])
		gl.TexBuffer(gl.TEXTURE_BUFFER, ogl.FormatOf(t, false).Internal, object)
	}
}

// samplerOf is the GLSL type through which source reads b.
func samplerOf(b *scene.Buffer, t elem.Type) string {
	prefix := ogl.FormatOf(t, b.Format != nil && b.Format.Normalized).Sampler
	switch {
	case b.Format == nil:
		return prefix + "samplerBuffer"
	case len(b.Size) == 3:
		return prefix + "sampler3D"
	}
	return prefix + "sampler2D"
}

// count is the number of elements of b, in all planes.
func (c *canvas) count(b *scene.Buffer) int {
	n := max(b.Planes, 1)
	for _, axis := range b.Size {
		n *= int(axis.Value(c.Vars))
	}
	return n
}

func (c *canvas) arrays(mode uint32, vertices int) {
	if vertices >= 1<<31 && c.err == nil {
		c.err = fault.Machinef("this layer has %d vertices, more than OpenGL can draw", vertices).Try(`Draw fewer; for points, use method = "splat".`)
	}
	if c.err == nil {
		gl.DrawArrays(mode, 0, int32(vertices))
	}
}

// fullScreen draws the triangle of screen.glsl.
func (c *canvas) fullScreen() { c.arrays(gl.TRIANGLES, 3) }
