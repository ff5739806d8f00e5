package render

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// userShader draws with the user's GLSL, whose uniforms and vertex inputs are bound by name.
type userShader struct {
	vertex   *shaderFile // If it is nil, one triangle covers the picture.
	fragment *shaderFile
	output   string // This is the name of the fragment shader's one output.

	blend     string
	smooth    bool // Images are read with linear filtering.
	primitive uint32
	count     *formula.Formula // If it is nil, the shortest input gives the number of vertices.

	uniforms, inputs []binding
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
	bounds := r.Bounds(nil)
	if s.fragment == nil || r.Failed() {
		return nil
	}
	s.readOutput(r)
	if s.vertex != nil {
		if bounds == nil { // Nothing says that the vertices lie in a plane.
			r.Layer.Extent.Deep = true
		}
		s.readInputs(r)
	}
	s.readUniforms(r)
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
		r.Fail(fault.Inputf(pos, "a fragment shader needs exactly one output, a vec4").Try("Declare it as: out vec4 color;"), pos)
		return
	}
	s.output = outputs[0].name
}

func (s *userShader) readUniforms(r *plan.LayerReader) {
	declared := s.fragment.declared("uniform")
	if s.vertex != nil {
		declared = append(s.vertex.declared("uniform"), declared...)
	}
	samplers := 0
	for _, d := range declared {
		if slices.ContainsFunc(s.uniforms, func(b binding) bool { return b.name == d.name }) {
			continue // Both shaders declare it.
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
		b.buffer = r.Draws(b.buffer)
		s.inputs = append(s.inputs, b)
	}
	if s.count == nil && s.inputs == nil && !r.Failed() {
		r.Node.Need("count", `"3 * n"`)
	}
}

// key names the program by its text, so that a reload which leaves the text alone compiles nothing.
// Unlike the keys of Tandem's own programs, it has no file.
func (s *userShader) key() programKey {
	vertex := ""
	if s.vertex != nil {
		vertex = s.vertex.text
	}
	return programKey{defines: [8]string{vertex, s.fragment.text, s.blend}}
}

// compile adds the shader's program to the canvas. The main functions of crop.glsl and user.glsl call the user's.
func (s *userShader) compile(c *canvas) error {
	screen, screenErr := readOwnShader("screen.glsl")
	vertexMain, vertexErr := readOwnShader("crop.glsl")
	fragmentMain, fragmentErr := readOwnShader("user.glsl")
	if err := errors.Join(screenErr, vertexErr, fragmentErr); err != nil {
		return err
	}
	vertex := glslVersion + "#define VERTEX\n#define main tandem_main\n" + screen
	if s.vertex != nil {
		vertex = s.vertex.source()
	}
	fragment := s.fragment.source() + "#define TANDEM_OUT " + s.output + "\n#define TANDEM_" + s.blend + "\n"
	p, logs := link(vertex+vertexMain, fragment+fragmentMain, s.output, "tandem_field")
	if p == nil {
		return s.buildError(logs)
	}
	c.programs[s.key()] = p
	return nil
}

func (s *userShader) buildError(logs buildLogs) error {
	vertex := cmp.Or(s.vertex, s.fragment) // Without a vertex shader, an error can only name the other file.
	if err := errors.Join(vertex.errors(logs.vertex), s.fragment.errors(logs.fragment)); err != nil {
		return err
	}
	return fault.Inputf(fault.Pos{File: s.fragment.file.String()}, "the shader does not link; the driver says:").
		Try("%s\nEach input of the fragment shader needs an output of the vertex shader; without one of your own, that is `vec2 uv`.", strings.TrimSpace(logs.linker))
}

// traits treats a shader that adds as light, which the exposure scales. Any other keeps its colours.
func (s *userShader) traits() traits {
	return traits{opaque: s.blend == blendOpaque, edges: s.vertex != nil, field: s.blend != blendAdd}
}

func (s *userShader) draw(c *canvas) {
	c.useCompiled(s.key())
	c.setBool("tandem_is_field", c.field)
	c.cropToTile()
	for _, b := range s.uniforms {
		if b.buffer == nil {
			b.setValue(c, c.Vars)
			continue
		}
		if s.smooth && b.buffer.Format != nil && strings.HasPrefix(b.glslType, "sampler") {
			gl.BindSampler(c.unit, c.linearSampler)
			defer gl.BindSampler(c.unit, 0)
		}
		c.bindBuffer(b.name, b.buffer, b.buffer.Type)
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
		if location := gl.GetAttribLocation(c.program.id, gl.Str(b.name+"\x00")); location >= 0 {
			c.bindAttribute(uint32(location), b.buffer, b.buffer.Type.Width, b.scalar != "float")
			defer gl.DisableVertexAttribArray(uint32(location))
		}
	}
	c.drawArrays(s.primitive, count)
}

// cropToTile lets the user's shader draw as if for the whole picture, and has crop.glsl cut the frame's
// tile out of that.
func (c *canvas) cropToTile() {
	var zoom, shift [2]float64
	for axis := range 2 {
		zoom[axis] = float64(c.Picture[axis]) / float64(c.Size[axis])
		shift[axis] = zoom[axis] - 2*float64(c.Corner[axis])/float64(c.Size[axis]) - 1
	}
	c.setFloats("tandem_crop", zoom[0], zoom[1], shift[0], shift[1])
	c.setFloats("tandem_corner", float64(c.Corner[0]), float64(c.Corner[1]), 0, 0)
}
