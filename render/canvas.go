package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/gpu/ogl"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// canvas is what layers draw with. It owns the GL objects that contexts do not or should not
// share: the vertex array, and programs, whose uniforms would be shared too.
// The first error sticks in err, and nothing is drawn after it.
type canvas struct {
	*Frame
	scene *plan.Plan
	err   error

	programs       map[programKey]*program
	colorMaps      map[string]uint32
	vertexArray    uint32
	linearSampler  uint32           // a sampler that interpolates
	bufferTextures [maxUnits]uint32 // buffer textures, by unit

	maxTextureSide, maxBufferTexels int

	program      *program
	unit         uint32
	matrix, lens [16]float32
	overlay      overlay
	field        bool
}

const maxUnits = 16

func (c *canvas) create() {
	c.programs, c.colorMaps = map[programKey]*program{}, map[string]uint32{}
	c.maxTextureSide, c.maxBufferTexels = ogl.Limit(gl.MAX_TEXTURE_SIZE), ogl.Limit(gl.MAX_TEXTURE_BUFFER_SIZE)
	var array, smooth uint32
	gl.GenSamplers(1, &smooth)
	gl.SamplerParameteri(smooth, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	for _, axis := range []uint32{gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R} {
		gl.SamplerParameteri(smooth, axis, gl.CLAMP_TO_EDGE)
	}
	var bufferTextures [maxUnits]uint32
	gl.GenVertexArrays(1, &array)
	gl.GenTextures(maxUnits, &bufferTextures[0])
	c.vertexArray, c.linearSampler, c.bufferTextures = array, smooth, bufferTextures
}

func (c *canvas) release() {
	gl.UseProgram(0)
	c.overlay.release()
	for _, p := range c.programs {
		gl.DeleteProgram(p.id)
	}
	for _, texture := range c.colorMaps {
		gl.DeleteTextures(1, &texture)
	}
	array, smooth, bufferTextures := c.vertexArray, c.linearSampler, c.bufferTextures
	gl.DeleteSamplers(1, &smooth)
	gl.DeleteVertexArrays(1, &array)
	gl.DeleteTextures(maxUnits, &bufferTextures[0])
}

func (c *canvas) begin(frame *Frame) {
	c.Frame, c.err = frame, nil
	matrix, lens := frame.Pose.Matrix(), frame.Pose.Lens()
	for i := range 16 {
		c.matrix[i], c.lens[i] = float32(matrix[i]), float32(lens[i])
	}
	gl.DepthFunc(gl.LEQUAL)
	gl.Enable(gl.PROGRAM_POINT_SIZE)
}

// blend sets the one blend that serves all layers: colours are premultiplied, and light that
// only adds has an alpha of zero.
func blend() {
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
}

func (c *canvas) beginLayer(depth, opaque, field bool) {
	blend()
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
	c.choose(key)
}

func (c *canvas) choose(key programKey) {
	if c.err == nil {
		c.program, c.unit = c.programs[key], 0
		gl.UseProgram(c.program.id)
		gl.BindVertexArray(c.vertexArray)
	}
}

// layer is use for a shader that includes layer.glsl.
func (c *canvas) useForLayer(file string, defines ...string) {
	c.use(file, defines...)
	c.setMatrix("camera", c.matrix)
	c.setMatrix("lens", c.lens)
	c.setFloats("window", float64(c.Size[0]), float64(c.Size[1]))
	c.setBool("is_field", c.field)
}

func defineIf(name string, on bool) string {
	if on {
		return name
	}
	return ""
}

// count is the number of elements of b, in all planes.
func (c *canvas) count(b *scene.Buffer) int {
	n := max(b.Planes, 1)
	for _, axis := range b.Size {
		n *= int(axis.Value(c.Vars))
	}
	return n
}

func (c *canvas) drawArrays(mode uint32, vertices int) {
	if vertices >= 1<<31 && c.err == nil {
		c.err = fault.Machinef("this layer has %d vertices, more than OpenGL can draw", vertices).Try(`Draw fewer; for points, use method = "splat".`)
	}
	if c.err == nil {
		gl.DrawArrays(mode, 0, int32(vertices))
	}
}

// fullScreen draws the triangle of screen.glsl.
func (c *canvas) drawFullScreen() { c.drawArrays(gl.TRIANGLES, 3) }
