package render

import (
	"math"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// userShader draws with the user's GLSL, whose uniforms and vertex inputs are bound by name.
type userShader struct {
	vertex   *shaderFile // If it is nil, one triangle covers the picture.
	fragment *shaderFile
	output   declaration // This is the fragment shader's one output.
	prefix   string      // It starts Tandem's own names in the program.
	topDown  bool        // The rows of its gl_FragCoord count from the top.
	toy      *shadertoy  // It is nil unless the fragment shader is a mainImage.

	usesCamera    bool   // The vertex shader reads the camera.
	writesDepth   bool   // The fragment shader sets gl_FragDepth.
	placed        bool   // It draws things in the scene, as the camera sees them.
	lastStatement string // It runs after the vertex shader, and may be empty.

	blend     string
	smooth    bool // Images are read with linear filtering.
	primitive uint32
	count     *formula.Formula // If it is nil, the shortest input gives the number of vertices.

	uniforms, inputs []binding
	// These name Tandem's own uniforms, so that a frame need not join strings.
	isField, depthScale, crop, corner, rows, depth, pointScale string
}

// HasShaders reports whether a scene has GLSL of its own, which only OpenGL can check.
func HasShaders(s *plan.Plan) bool {
	return slices.ContainsFunc(s.Layers, func(l *plan.Layer) bool { return l.Type == "shader" })
}

func readShader(r *plan.LayerReader) []drawing {
	s := &userShader{}
	s.fragment = readShaderFile(r, r.Node.Need("fragment", `"FILE.glsl"`))
	s.vertex = readShaderFile(r, r.Node.Get("vertex"))
	s.blend = strings.ToUpper(r.Node.Get("blend").Choice("alpha", "add", "opaque"))
	s.smooth = r.Node.Get("filter").Choice("nearest", "smooth") == "smooth"
	s.count = r.Vector(r.Node.Get("count"), 1, 1)
	s.primitive = readPrimitive(r.Node.Get("primitive"))
	channels := r.Node.Get("channels")
	bounds := r.Bounds(nil)
	if s.fragment == nil || r.Failed() {
		return nil
	}
	s.prefix = unusedPrefix(s.vertexText(), s.fragment.text)
	s.isField, s.crop, s.corner = s.prefix+"is_field", s.prefix+"crop", s.prefix+"corner"
	s.depth, s.depthScale, s.pointScale = s.prefix+"depth", s.prefix+"depth_scale", s.prefix+"point_scale"
	_, s.writesDepth = s.fragment.firstUse("gl_FragDepth")
	s.rows = s.prefix + "rows"
	_, s.topDown = s.fragment.firstUse("origin_upper_left")
	s.usesCamera = s.vertexReads("camera")
	s.lastStatement = s.pointSizeStatement()
	if s.fragment.isShadertoy() {
		s.readShadertoy(r)
	} else {
		s.readOutput(r)
	}
	if channels != nil && s.toy == nil {
		channels.Errorf("only a shader with mainImage, and without main, has channels").Try("Read an image by its name, as in: uniform sampler2D NAME;")
	}
	if s.vertex != nil {
		if bounds == nil { // Nothing says that the vertices lie in a plane.
			r.Layer.Extent.Deep = true
		}
		s.readInputs(r)
	}
	s.readUniforms(r)
	followsCamera := slices.ContainsFunc(s.uniforms, func(b binding) bool { return b.name == "camera" || b.name == "lens" })
	s.placed = followsCamera && (s.vertex != nil || s.writesDepth)
	return []drawing{s}
}

func readShaderFile(r *plan.LayerReader, n *tomldoc.Node) *shaderFile {
	if n == nil {
		return nil
	}
	file := r.File(n)
	contents, err := file.Read()
	if err != nil {
		r.Fail(err, n.Pos)
		return nil
	}
	return newShaderFile(file, contents)
}

func readPrimitive(n *tomldoc.Node) uint32 {
	modes := map[string]uint32{
		"triangles": gl.TRIANGLES, "triangle_strip": gl.TRIANGLE_STRIP, "lines": gl.LINES, "line_strip": gl.LINE_STRIP, "points": gl.POINTS,
	}
	return modes[n.Choice("triangles", "triangle_strip", "lines", "line_strip", "points")]
}

func (s *userShader) readOutput(r *plan.LayerReader) {
	outputs := s.fragment.declared("out")
	if len(outputs) != 1 || outputs[0].glslType != "vec4" {
		pos := fault.Pos{File: s.fragment.file.String()}
		r.Fail(fault.Inputf(pos, "a fragment shader needs exactly one output, a vec4").Try("Declare it as: out vec4 color;\nOr, in place of main, write: void mainImage(out vec4 fragColor, in vec2 fragCoord)"), pos)
		return
	}
	s.output = outputs[0]
}

func (s *userShader) readUniforms(r *plan.LayerReader) {
	declared := s.fragment.declared("uniform")
	if s.vertex != nil {
		declared = append(s.vertex.declared("uniform"), declared...)
	}
	samplers := 0
	if s.toy != nil {
		samplers = len(s.toy.channels)
	}
	for _, d := range declared {
		if slices.ContainsFunc(s.uniforms, func(b binding) bool { return b.name == d.name }) {
			continue // Both shaders declare it.
		}
		if d.initialised && !r.ReplacesDefault(d.name) {
			continue // It keeps the value that the shader gives it.
		}
		// Shadertoy lets a uniform without a value pass, so many files have such leftovers.
		if s.toy != nil && !r.ReplacesDefault(d.name) && scene.BuiltinValue(d.name) == nil {
			r.Warn(fault.Inputf(d.pos, "the scene has nothing named %q, so that uniform is 0", d.name).Try("Add a param of that name, or remove the uniform."))
			continue
		}
		b := newUniform(r, d)
		s.uniforms = append(s.uniforms, b)
		if b.buffer == nil {
			continue
		}
		samplers++
		if samplers == maxUnits+1 {
			r.Fail(fault.Inputf(d.pos, "the shader reads more than %d buffers and images", maxUnits).Try("Pack some into vectors."), d.pos)
		}
	}
}

func (s *userShader) readInputs(r *plan.LayerReader) {
	for _, d := range s.vertex.declared("in") {
		b := newBinding(r, d)
		if b.buffer == nil && b.value == nil {
			continue // Its error has been reported.
		}
		if !b.suitsAttribute() {
			r.Fail(fault.Inputf(d.pos, "%s cannot feed the vertex input `%s %[1]s`", d.name, d.glslType).
				Try("An input takes a buffer of up to four components, and an integer one a buffer of integers."), d.pos)
			continue
		}
		if s.inputs == nil && r.Layer.Extent.Box == nil && b.buffer.Type.Width > 1 {
			r.LiesAt(b.buffer) // The first input is most often the position.
		}
		b.live = b.buffer.LiveCount()
		b.buffer = r.DrawsForShader(b.buffer, d.pos)
		r.FetchesOnlyWhen(b.buffer, formula.Const(0))
		s.inputs = append(s.inputs, b)
	}
	if s.count != nil && s.inputs == nil {
		r.DrawsVertices(s.count, "Make count smaller.")
	} else if s.count == nil && len(s.inputs) == 1 {
		r.DrawsVertices(s.inputs[0].buffer.Len(), "Give a smaller count.")
	}
	if s.count == nil && s.inputs == nil && !r.Failed() {
		r.Node.Need("count", `"3 * n"`)
	}
}

// traits treats a shader that adds as light, which the exposure scales. Any other keeps its colours.
func (s *userShader) traits() traits {
	return traits{opaque: s.blend == blendOpaque, edges: s.vertex != nil, field: s.blend != blendAdd, adds: s.blend == blendAdd, unplaced: !s.placed}
}

func (s *userShader) draw(c *canvas) {
	v := c.variant()
	if v.pass == darkening { // Its colours are its own.
		v.pass = plain
	}
	c.fail(s.compile(c, v))
	c.useCompiled(s.key(v))
	c.setFloats(s.depthScale, c.depthScale[:]...)
	c.setBool(s.isField, c.field)
	s.cropToTile(c)
	if s.toy != nil {
		release := s.toy.bind(c)
		defer release()
	}
	for _, b := range s.uniforms {
		if b.buffer == nil {
			b.setValue(c, c.Vars)
			continue
		}
		if s.smooth && b.buffer.Format != nil && strings.HasPrefix(b.glslType, "sampler") {
			gl.BindSampler(c.unit, c.linearSampler)
			defer gl.BindSampler(c.unit, 0)
		}
		texel := b.buffer.Type
		if b.words {
			texel = uint2
		}
		c.bindBuffer(b.name, b.buffer, texel)
	}
	if s.vertex == nil {
		c.drawFullScreen()
		return
	}
	s.drawVertices(c)
}

func (s *userShader) drawVertices(c *canvas) {
	count := math.MaxInt
	if s.count != nil {
		stated, err := s.count.Count(c.Vars, 0, "count")
		c.fail(err)
		count = stated
	}
	if c.err != nil {
		return
	}
	for _, b := range s.inputs {
		count = min(count, c.count(b.buffer)) // OpenGL must never read past a buffer's end.
		if b.live != nil {
			count = min(count, int(b.live.Value(c.Vars)))
		}
		if location := gl.GetAttribLocation(c.program.id, gl.Str(b.name+"\x00")); location >= 0 {
			c.bindAttribute(uint32(location), b.buffer, b.buffer.Type.Width, b.scalar != "float")
			defer gl.DisableVertexAttribArray(uint32(location))
		}
	}
	c.setFloats(s.pointScale, c.Vars[scene.ScaleSlot])
	s.steadyDepth(c)
	c.drawArrays(s.primitive, count)
}

// vertexReads reports whether the vertex shader has a uniform of that name.
func (s *userShader) vertexReads(name string) bool {
	return s.vertex != nil && slices.ContainsFunc(s.vertex.declared("uniform"), func(d declaration) bool { return d.name == name })
}

// pointSizeStatement scales a gl_PointSize that is in the scene's pixels. A shader that reads window, which
// is in device pixels, computes in those. Without any size, a point would be as large as the driver likes.
func (s *userShader) pointSizeStatement() string {
	if s.vertex == nil || s.primitive != gl.POINTS {
		return ""
	}
	if _, sets := s.vertex.firstUse("gl_PointSize"); !sets {
		if _, redeclares := s.vertex.firstUse("gl_PerVertex"); redeclares {
			return "" // Its block has no gl_PointSize to set.
		}
		return "gl_PointSize = 1.0;"
	}
	if s.vertexReads("window") {
		return ""
	}
	return "gl_PointSize *= " + s.pointScale + ";"
}

// steadyDepth gives crop.glsl the line on which the camera puts z against w, and how far floats may miss it.
func (s *userShader) steadyDepth(c *canvas) {
	// Near the origin, rounding does no harm, and a shader may move z by very little on purpose.
	far := c.Pose.Target.Len() > 16*c.Pose.Eye.Sub(c.Pose.Target).Len()
	if !far || c.Pose.Orthographic || !s.usesCamera {
		c.setFloats(s.depth, 0, 0, 0)
		return
	}
	matrix := c.Pose.Matrix()
	z, w := matrix.Row(2), matrix.Row(3)
	slope := z.Vec3().Dot(w.Vec3()) / w.Vec3().LenSqr()
	c.setFloats(s.depth, slope, z.W()-slope*w.W(), 0x1p-20*c.Pose.Target.Len())
}

// cropToTile lets the user's shader draw as if for the whole picture, and has crop.glsl cut the frame's
// tile out of that.
func (s *userShader) cropToTile(c *canvas) {
	var zoom, shift [2]float64
	for axis := range 2 {
		zoom[axis] = float64(c.Picture[axis]) / float64(c.Size[axis])
		shift[axis] = zoom[axis] - 2*float64(c.Corner[axis])/float64(c.Size[axis]) - 1
	}
	c.setFloats(s.crop, zoom[0], zoom[1], shift[0], shift[1])
	firstRow := c.Corner[1]
	c.setFloats(s.rows, 1, 0)
	if s.topDown {
		c.setFloats(s.rows, -1, float64(c.Size[1]))
		firstRow = c.Picture[1] - c.Size[1] - c.Corner[1]
	}
	c.setFloats(s.corner, float64(c.Corner[0]), float64(firstRow), 0, 0)
}
