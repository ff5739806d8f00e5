package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/gpu/ogl"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// canvas is what layers draw with. It owns the GL objects that contexts cannot or should not
// share: the vertex array, and the programs, whose uniforms would be shared too.
//
// Its methods return no errors. The first error of a frame is kept in err, and nothing is drawn after it.
type canvas struct {
	*Frame
	scene    *plan.Plan
	layers   []*plan.Layer // These and the surfaces are the view's.
	surfaces []*surface
	view     *viewPlan
	err      error

	programs       map[programKey]*program
	colorMaps      map[string]uint32 // These are textures, by the map's name.
	vertexArray    uint32
	linearSampler  uint32
	bufferTextures [profileUnit + 1]uint32 // Each texture unit has one, through which it reads a buffer.
	overlay        overlay
	backdrop       backdrop
	plots          plotCanvas
	caps           capTargets

	// These are the driver's limits.
	maxTextureSide, maxBufferTexels int
	maxPointSize                    float64
	bufferRanges                    bool

	// These belong to the frame, the layer and the program that are in use.
	world        plan.World
	matrix, lens [16]float32 // They are in the units of world.
	depthScale   [3]float64
	darkness     [2]float64 // These are the strengths of the shadows and of the occlusion.
	pass         pass
	clip         *plan.Clip
	opaque       bool
	field        bool // The layer draws into the plane of fields.
	program      *program
	unit         uint32 // This is the next free texture unit.
}

// maxUnits is the number of texture units that OpenGL guarantees to a shader.
const maxUnits = 16

// portablePointSize is where the points of Apple's GPUs stop growing, whatever the driver reports.
const portablePointSize = 64

// create makes the canvas's GL objects. OpenGL writes their names to local variables, since cgo
// refuses a pointer into a struct that holds Go pointers.
func (c *canvas) create() {
	c.view = &viewPlan{}
	c.programs = map[programKey]*program{}
	c.colorMaps = map[string]uint32{}
	c.maxTextureSide = ogl.Limit(gl.MAX_TEXTURE_SIZE)
	c.maxBufferTexels = ogl.Limit(gl.MAX_TEXTURE_BUFFER_SIZE)
	c.bufferRanges = ogl.HasBufferRanges()
	var pointSizes [2]float32
	gl.GetFloatv(gl.POINT_SIZE_RANGE, &pointSizes[0])
	c.maxPointSize = min(float64(pointSizes[1]), portablePointSize)

	var sampler uint32
	gl.GenSamplers(1, &sampler)
	gl.SamplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	for _, axis := range []uint32{gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R} {
		gl.SamplerParameteri(sampler, axis, gl.CLAMP_TO_EDGE)
	}
	c.linearSampler = sampler

	var array uint32
	gl.GenVertexArrays(1, &array)
	c.vertexArray = array

	textures := c.bufferTextures
	gl.GenTextures(int32(len(textures)), &textures[0])
	c.bufferTextures = textures
}

func (c *canvas) release() {
	gl.UseProgram(0)
	c.overlay.release()
	c.caps.release()
	c.backdrop.release()
	for _, p := range c.programs {
		gl.DeleteProgram(p.id)
	}
	for _, texture := range c.colorMaps {
		gl.DeleteTextures(1, &texture)
	}
	sampler, array, textures := c.linearSampler, c.vertexArray, c.bufferTextures
	gl.DeleteSamplers(1, &sampler)
	gl.DeleteVertexArrays(1, &array)
	gl.DeleteTextures(int32(len(textures)), &textures[0])
}

func (c *canvas) begin(frame *Frame) {
	c.err = nil
	c.world, _ = frame.Pose.InUnits()
	c.lookThrough(frame)
	if l := c.view.lighting; l != nil {
		c.darkness = l.strengths(frame.Vars)
	}
	gl.DepthFunc(gl.LEQUAL)
	gl.Enable(gl.PROGRAM_POINT_SIZE)
}

// lookThrough has layers drawn as a frame sees them, in the units of the frame that was begun.
func (c *canvas) lookThrough(frame *Frame) {
	c.Frame = frame
	pose := frame.Pose.In(c.world)
	c.depthScale = pose.DepthScale()
	matrix, lens := pose.Matrix(), pose.Lens()
	for i := range 16 {
		c.matrix[i], c.lens[i] = float32(matrix[i]), float32(lens[i])
	}
}

// These are the ways in which a layer blends, as the macros that select them in a shader.
const (
	blendOpaque = "OPAQUE"
	blendAlpha  = "ALPHA"
	blendAdd    = "ADD"
)

// enableBlending sets the one blend function that serves all three ways. Colours are premultiplied,
// and light that only adds has an alpha of zero.
func enableBlending() {
	gl.Enable(gl.BLEND)
	gl.BlendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
}

func (c *canvas) beginLayer(layer *plan.Layer, opaque, field bool) {
	c.opaque = opaque
	c.field = field
	c.clip = layer.Clip
	if !c.Pose.Flat || c.pass == surveying {
		gl.Enable(gl.DEPTH_TEST)
	} else {
		gl.Disable(gl.DEPTH_TEST)
	}
	gl.DepthMask(opaque)
	gl.Disable(gl.DEPTH_CLAMP)
}

func (c *canvas) endLayers() {
	gl.Disable(gl.BLEND)
	gl.Disable(gl.DEPTH_TEST)
	gl.Disable(gl.DEPTH_CLAMP)
}

// fail keeps err as the frame's error, unless there is one already.
func (c *canvas) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// finish returns the frame's error, or else OpenGL's. It always collects OpenGL's, so that a later
// action is not blamed for it.
func (c *canvas) finish(action string) error {
	glErr := ogl.Check(action)
	if c.err != nil {
		return c.err
	}
	return glErr
}

// use selects the program of a file in shaders/, and compiles it the first time.
// Each of defines is lines of "NAME" or "NAME TEXT".
func (c *canvas) use(file string, defines ...string) { c.useVariant(file, variant{}, defines) }

func (c *canvas) useVariant(file string, v variant, defines []string) {
	if c.err != nil {
		return
	}
	key := programKey{file: file, variant: v}
	copy(key.defines[:], defines)
	if c.programs[key] == nil {
		p, err := buildProgram(key)
		if err != nil {
			c.fail(err)
			return
		}
		c.programs[key] = p
	}
	c.useCompiled(key)
}

// useCompiled selects a program that is in c.programs, and frees all texture units for it.
func (c *canvas) useCompiled(key programKey) {
	if c.err != nil {
		return
	}
	c.program = c.programs[key]
	c.unit = 0
	gl.UseProgram(c.program.id)
	gl.BindVertexArray(c.vertexArray)
}

// useForLayer is like use, and also sets the uniforms of layer.glsl. In perspective, the near and far
// planes then cut nothing off.
func (c *canvas) useForLayer(file string, defines ...string) {
	c.useVariant(file, c.variant(), defines)
	if !c.Pose.Orthographic {
		gl.Enable(gl.DEPTH_CLAMP)
	}
	c.setWorld()
	c.setMatrix("camera", c.matrix)
	c.setMatrix("lens", c.lens)
	c.setFloats("window", float64(c.Size[0]), float64(c.Size[1]))
	c.setBool("is_field", c.field)
	c.setFloats("depth_scale", c.depthScale[:]...)
	c.setFloats("sun", c.Sun.Towards[:]...)
	c.setFloats("darkness", c.darkness[:]...)
	if c.clip != nil {
		c.setList("clip_region", c.clip.Value)
	}
}

// defineIf returns name if on is set, and otherwise the empty define.
func defineIf(name string, on bool) string {
	if on {
		return name
	}
	return ""
}

// count returns the number of elements of b, in all planes.
func (c *canvas) count(b *scene.Buffer) int {
	n := max(b.Planes, 1)
	for _, axis := range b.Size {
		n *= int(axis.Value(c.Vars))
	}
	return n
}

func (c *canvas) drawArrays(mode uint32, vertices int) {
	if vertices >= 1<<31 {
		c.fail(fault.Machinef("this layer has %d vertices, and OpenGL draws at most %d", vertices, 1<<31-1).Try(`Draw fewer; for points, use method = "splat".`))
	}
	if c.err == nil {
		gl.DrawArrays(mode, 0, int32(vertices))
	}
}

// drawFullScreen draws the triangle of screen.glsl, which covers the target.
func (c *canvas) drawFullScreen() { c.drawArrays(gl.TRIANGLES, 3) }
