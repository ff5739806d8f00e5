package render

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// userShader draws with the user's GLSL, whose uniforms and vertex inputs bind by name.
type userShader struct {
	vertex, fragment *shaderFile // the first is nil for a triangle that covers the picture
	output           string
	blend            string
	smooth, perView  bool
	primitive        uint32
	count            *formula.Formula
	uniforms, inputs []binding
}

// binding is a variable of the shader, and the buffer or the value that it gets.
type binding struct {
	declaration
	buffer *scene.Buffer
	value  *formula.Formula
	scalar string // "float", "int" or "uint"
	width  int
}

// HasShaders reports whether a scene has GLSL of its own, which only OpenGL can check.
func HasShaders(s *plan.Plan) bool {
	return slices.ContainsFunc(s.Layers, func(l *plan.Layer) bool { return l.Type == "shader" })
}

func readShader(r *plan.LayerReader) []drawing {
	s := &userShader{
		fragment: readShaderFile(r, r.Node.Need("fragment", `"FILE.glsl"`)), vertex: readShaderFile(r, r.Node.Get("vertex")),
		blend: strings.ToUpper(r.Node.Get("blend").Choice("alpha", "add", "opaque")), smooth: r.Node.Get("filter").Choice("nearest", "smooth") == "smooth",
		count: r.Vector(r.Node.Get("count"), 1, 1),
	}
	s.primitive = map[string]uint32{
		"triangles": gl.TRIANGLES, "triangle_strip": gl.TRIANGLE_STRIP, "lines": gl.LINES, "line_strip": gl.LINE_STRIP, "points": gl.POINTS,
	}[r.Node.Get("primitive").Choice("triangles", "triangle_strip", "lines", "line_strip", "points")]
	if r.Bounds(nil); s.fragment == nil || r.Failed() {
		return nil
	}
	if outputs := s.fragment.declared("out"); len(outputs) == 1 && outputs[0].kind == "vec4" {
		s.output = outputs[0].name
	} else {
		r.Fail(fault.Inputf(fault.Pos{File: s.fragment.file.String()}, "a fragment shader needs exactly one output, a vec4").Try("Declare it as: out vec4 color;"), r.Layer.Pos)
	}
	uniforms := s.fragment.declared("uniform")
	if s.vertex != nil {
		r.Layer.Extent.Deep = r.Layer.Extent.Deep || r.Layer.Extent.Box == nil
		uniforms = append(s.vertex.declared("uniform"), uniforms...)
		s.readInputs(r)
	}
	for _, d := range uniforms {
		if !slices.ContainsFunc(s.uniforms, func(b binding) bool { return b.name == d.name }) {
			s.uniforms = append(s.uniforms, bindUniform(r, d))
		}
	}
	if samplers := slices.DeleteFunc(slices.Clone(s.uniforms), func(b binding) bool { return b.buffer == nil }); len(samplers) > maxUnits {
		r.Fail(fault.Inputf(samplers[maxUnits].pos, "the shader reads more than %d buffers and images", maxUnits).Try("Pack some into vectors."), r.Layer.Pos)
	}
	s.perView = slices.ContainsFunc(r.Layer.Draws, (*scene.Buffer).PerView)
	return []drawing{s}
}

func readShaderFile(r *plan.LayerReader, n *tomldoc.Node) *shaderFile {
	if n == nil {
		return nil
	}
	contents, err := r.File(n).Read()
	if err != nil {
		r.Fail(err, n.Pos)
		return nil
	}
	return newShaderFile(r.File(n), contents)
}

var vectorType = regexp.MustCompile(`^([iub]?)vec([234])$`)

func newBinding(r *plan.LayerReader, d declaration) binding {
	b := binding{declaration: d, width: 1}
	b.buffer, b.value = r.Named(d.name, d.pos)
	switch match := vectorType.FindStringSubmatch(d.kind); {
	case d.array:
	case match != nil:
		b.scalar, b.width = map[string]string{"": "float", "i": "int", "b": "int", "u": "uint"}[match[1]], int(match[2][0]-'0')
	case d.kind == "mat4":
		b.scalar, b.width = "float", 16
	default:
		b.scalar = map[string]string{"float": "float", "int": "int", "bool": "int", "uint": "uint"}[d.kind]
	}
	return b
}

func bindUniform(r *plan.LayerReader, d declaration) binding {
	b := newBinding(r, d)
	switch {
	case b.buffer != nil && b.buffer.Type.Width > 4:
		r.Fail(fault.Inputf(d.pos, "%s is a %s, and GLSL reads at most four components", d.name, b.buffer.Kind()).Try("Use a narrower type."), d.pos)
	case b.buffer != nil:
		b.buffer = r.Draws(b.buffer)
		if want := samplerOf(b.buffer, b.buffer.Type); d.kind != want || d.array {
			r.Fail(fault.Inputf(d.pos, "%s is a %s, which a %s cannot read", d.name, b.buffer.Kind(), d.kind).Try("Declare it as: uniform %s %s;", want, d.name), d.pos)
		}
	case b.value != nil && (b.scalar == "" || b.value.Width() != 1 && b.value.Width() < b.width || b.value.Width() > b.width && b.value.Needs&formula.Mouse == 0):
		r.Fail(fault.Inputf(d.pos, "%s has %d components, and cannot be this %s", d.name, b.value.Width(), d.kind).
			Try("A value is a float, int, uint or bool, a vector of those, or a mat4; an array needs a buffer."), d.pos)
	}
	return b
}

func (s *userShader) readInputs(r *plan.LayerReader) {
	for _, d := range s.vertex.declared("in") {
		b := newBinding(r, d)
		if b.buffer == nil && b.value == nil {
			continue
		}
		if b.buffer == nil || b.buffer.Format != nil || b.buffer.Type.Width > 4 || b.scalar == "" || b.width > 4 ||
			b.scalar != "float" && (b.buffer.Type.Scalar.Real() || b.buffer.Type.Scalar.Size() == 8) {
			r.Fail(fault.Inputf(d.pos, "%s cannot feed the vertex input `%s %[1]s`", d.name, d.kind).Try("An input takes a buffer of up to four components, and an integer one a buffer of integers."), d.pos)
			continue
		}
		if s.inputs == nil && r.Layer.Extent.Box == nil && b.buffer.Type.Width > 1 {
			r.LiesAt(b.buffer) // the first input is most often the position
		}
		b.buffer = r.Draws(b.buffer)
		s.inputs = append(s.inputs, b)
	}
	if s.count == nil && s.inputs == nil && !r.Failed() {
		r.Node.Need("count", `"3 * n"`)
	}
}

// key has no file. It holds the text, so that a reload that leaves that alone compiles nothing.
func (s *userShader) key() programKey {
	return programKey{defines: [8]string{cmp.Or(s.vertex, &shaderFile{}).text, s.fragment.text, s.blend}}
}

func (s *userShader) compile(c *canvas) error {
	var screen, crop, tail strings.Builder
	if err := errors.Join(include(&screen, "screen.glsl"), include(&crop, "crop.glsl"), include(&tail, "user.glsl")); err != nil {
		return err
	}
	vertex := glslVersion + "#define VERTEX\n#define main tandem_main\n" + screen.String()
	if s.vertex != nil {
		vertex = s.vertex.source()
	}
	fragment := s.fragment.source() + "#define TANDEM_OUT " + s.output + "\n#define TANDEM_" + s.blend + "\n" + tail.String()
	p, logs := link([2]string{vertex + crop.String(), fragment}, s.output, "tandem_field")
	if p != nil {
		c.programs[s.key()] = p
		return nil
	}
	if err := errors.Join(cmp.Or(s.vertex, s.fragment).errors(logs[0]), s.fragment.errors(logs[1])); err != nil {
		return err
	}
	return fault.Inputf(fault.Pos{File: s.fragment.file.String()}, "the shader does not link; the driver says:").
		Try("%s\nEach input of the fragment shader needs an output of the vertex shader; without one of your own, that is `vec2 uv`.", strings.TrimSpace(logs[2]))
}

// What only adds is light; anything else keeps the colours that the shader gives.
func (s *userShader) traits() traits {
	return traits{opaque: s.blend == "OPAQUE", edges: s.vertex != nil, field: s.blend != "ADD"}
}

func (s *userShader) draw(c *canvas) {
	c.choose(s.key())
	c.setBool("tandem_is_field", c.field)
	c.setFloats("tandem_crop", 1, 1, 0, 0)
	c.setFloats("tandem_corner", 0, 0, 0, 0)
	vars := c.Vars
	// Window-sized buffers hold only the tile, so a shader that reads one must see the tile too.
	if c.Size != c.Picture && !s.perView {
		vars = c.untiled()
	}
	for _, b := range s.uniforms {
		if b.buffer == nil {
			b.setValue(c, vars)
			continue
		}
		if s.smooth && b.buffer.Format != nil && strings.HasPrefix(b.kind, "sampler") {
			gl.BindSampler(c.unit, c.linearSampler)
			defer gl.BindSampler(c.unit, 0)
		}
		c.bindBuffer(b.name, b.buffer, b.buffer.Type)
	}
	if s.vertex == nil {
		c.drawFullScreen()
		return
	}
	count := math.MaxInt
	if s.count != nil && c.err == nil {
		count, c.err = s.count.Count(vars, 0, "count")
	}
	for _, b := range s.inputs {
		count = min(count, c.count(b.buffer)) // never past a buffer's end
		if at := gl.GetAttribLocation(c.program.id, gl.Str(b.name+"\x00")); at >= 0 {
			c.bindAttribute(uint32(at), b.buffer, b.buffer.Type.Width, b.scalar != "float")
			defer gl.DisableVertexAttribArray(uint32(at))
		}
	}
	c.drawArrays(s.primitive, count)
}

// untiled has the shader draw the whole picture and cut the frame's tile from it. It gives the
// variables as they would be without tiles.
func (c *canvas) untiled() formula.Vars {
	var zoom, shift [2]float64
	vars := slices.Clone(c.Vars)
	for axis := range 2 {
		zoom[axis] = float64(c.Picture[axis]) / float64(c.Size[axis])
		shift[axis] = zoom[axis] - 2*float64(c.Corner[axis])/float64(c.Size[axis]) - 1
		vars[scene.WindowSlot+axis] = float64(c.Picture[axis])
		for at := scene.CameraSlot; at < scene.CameraSlot+16; at += 4 {
			vars[at+axis] = (vars[at+axis] - shift[axis]*vars[at+3]) / zoom[axis]
		}
	}
	c.setFloats("tandem_crop", zoom[0], zoom[1], shift[0], shift[1])
	c.setFloats("tandem_corner", float64(c.Corner[0]), float64(c.Corner[1]), 0, 0)
	c.scene.Update(vars)
	return vars
}

func (b *binding) setValue(c *canvas, vars formula.Vars) {
	var floats [16]float32
	var ints [4]int32
	var uints [4]uint32
	for i := range b.width {
		v := b.value.At(vars, i)
		if floats[i] = float32(v); b.scalar == "float" {
			continue
		}
		if ints[i], uints[i] = int32(v), uint32(v); c.err == nil && (b.scalar == "int" && float64(ints[i]) != v || b.scalar == "uint" && float64(uints[i]) != v) {
			c.err = fault.Inputf(b.pos, "%s is %v, which is no %s", b.name, v, b.scalar).Try("Declare it as a float, or round it in the scene.")
		}
	}
	switch at := c.uniform(b.name); {
	case at < 0:
	case b.width == 16:
		c.setMatrix(b.name, floats)
	case b.scalar == "int":
		[]func(int32, int32, *int32){gl.Uniform1iv, gl.Uniform2iv, gl.Uniform3iv, gl.Uniform4iv}[b.width-1](at, 1, &ints[0])
	case b.scalar == "uint":
		[]func(int32, int32, *uint32){gl.Uniform1uiv, gl.Uniform2uiv, gl.Uniform3uiv, gl.Uniform4uiv}[b.width-1](at, 1, &uints[0])
	default:
		[]func(int32, int32, *float32){gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv}[b.width-1](at, 1, &floats[0])
	}
}
