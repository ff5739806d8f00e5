package render

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// shadertoy is what a shader layer has besides, if its file has Shadertoy's mainImage in place of main.
type shadertoy struct {
	defines      string // They configure shadertoy.glsl.
	packs        bool   // The shader needs es_packing.glsl.
	readsPointer bool

	values   []binding
	channels [4]*scene.Buffer // One that is nil reads as black.
	smooth   bool
}

var (
	mainFunction   = regexp.MustCompile(`\bvoid\s+main\s*\(`)
	mainImageMacro = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+mainImage\(`)

	// toyUniform matches the names of the uniforms in shadertoy.glsl.
	toyUniform = regexp.MustCompile(`^i(?:Resolution|Time|TimeDelta|FrameRate|Frame|Mouse|Date|SampleRate|Channel(?:Time|Resolution|[0-3]))$`)
	// oneUniform matches the declaration of a single uniform, and gives its name.
	oneUniform = regexp.MustCompile(`\buniform\s+(?:\w+\s+)+?(\w+)\s*(?:\[\s*4\s*\]\s*)?;`)
)

// ReadsPointer reports whether any of the layers has a shader that reads iMouse.
func ReadsPointer(layers []*plan.Layer) bool {
	return slices.ContainsFunc(partsOf(layers), func(p part) bool {
		s, ok := p.drawing.(*userShader)
		return ok && s.toy != nil && s.toy.readsPointer
	})
}

// isShadertoy reports whether the file has a mainImage, and no main of its own to call that.
func (s *shaderFile) isShadertoy() bool {
	return s.uses("mainImage") && !mainFunction.MatchString(s.code)
}

func (s *shaderFile) uses(name string) bool {
	_, found := s.firstUse(name)
	return found
}

// readShadertoy makes an ordinary fragment shader of the layer's mainImage.
func (s *userShader) readShadertoy(r *plan.LayerReader) {
	t := &shadertoy{packs: esFunction.MatchString(s.fragment.code)}
	t.smooth = s.smooth || r.Node.Get("filter") == nil
	s.fragment.code = withMain(s.fragment, s.prefix)
	s.output = declaration{glslType: "vec4", name: s.prefix + "color"}
	t.readChannels(r, s.fragment)
	t.readValues(r, s.fragment)

	brightest := "1.0"
	if s.blend == blendAdd { // Light has no such limit, but must fit the render target.
		brightest = "100.0"
	}
	t.defines = fmt.Sprintf("#define %sBRIGHTEST %s\n#define %[1]sKEEPS_ALPHA %[3]t\n", ownPrefix, brightest, r.Node.Get("blend") != nil)
	for i, image := range t.channels {
		sampler := "sampler2D"
		if image != nil {
			sampler = samplerOf(image, image.Type)
		}
		t.defines += fmt.Sprintf("#define %sCHANNEL%d %s\n", ownPrefix, i, sampler)
	}
	s.toy = t
}

// withMain returns the file's code in the desktop's GLSL, followed by a main that calls its mainImage.
func withMain(file *shaderFile, prefix string) string {
	// A file that was made to run elsewhere may declare some of Shadertoy's uniforms itself.
	code := oneUniform.ReplaceAllStringFunc(file.code, func(declared string) string {
		if toyUniform.MatchString(oneUniform.FindStringSubmatch(declared)[1]) {
			return blank(declared)
		}
		return declared
	})
	code = fromES(code, prefix) + "\n\n"
	if !mainImageMacro.MatchString(code) {
		code += "#undef mainImage\n" // Such a macro renames the author's function, so that another mainImage can wrap it.
	}
	pos, _ := file.firstUse("mainImage") // An error in the call belongs to that line.
	return code + fmt.Sprintf("#line %d\nvoid main() { %sbefore_image(); mainImage(%[2]sresult, %[2]spixel); %[2]safter_image(); }", pos.Line, prefix)
}

func channelName(i int) string { return fmt.Sprint("iChannel", i) }

// readChannels gives each channel the image that the key channels lists for it, or else the one of its name.
func (t *shadertoy) readChannels(r *plan.LayerReader, file *shaderFile) {
	key := r.Node.Get("channels")
	listed := key.List()
	if len(listed) > len(t.channels) {
		key.Errorf("channels lists %d images, and a shader has %d channels", len(listed), len(t.channels)).
			Try("Read any other image by its name, as in: uniform sampler2D NAME;")
	}
	for i := range t.channels {
		name := channelName(i)
		pos, used := file.firstUse(name)
		switch {
		case i < len(listed) && !isEmptyText(listed[i]):
			t.channels[i] = readChannel(r, listed[i].Text(""), listed[i].Pos)
		case r.Declares(name):
			t.channels[i] = readChannel(r, name, r.Layer.Pos)
		case used:
			r.Warn(fault.Inputf(pos, "%s has no image, and is black", name).
				Try(`Add one under [images], as in: %s = { format = "rgba8", file = "FILE.png" }`, name))
		}
	}
}

func isEmptyText(n *tomldoc.Node) bool {
	text, isText := n.AsText()
	return isText && text == ""
}

func readChannel(r *plan.LayerReader, name string, pos fault.Pos) *scene.Buffer {
	if name == "" { // The entry is no text, which has been reported.
		return nil
	}
	if identifier.FindString(name) != name {
		r.Fail(fault.Inputf(pos, "%q is not the name of an image", name).
			Try(`Declare a file under [images], and list its name, as in: photo = { format = "rgba8", file = %q }`, name), pos)
		return nil
	}
	image, value := r.Named(name, pos)
	if value != nil || image != nil && image.Format == nil {
		r.Fail(fault.Inputf(pos, "%s is not an image, so it cannot be a channel", name).
			Try(`Declare an image under [images]. A [[derive]] pass can fill it from a buffer, as in: copy = ["BUFFER", "IMAGE"]`), pos)
		return nil
	}
	return r.Draws(image)
}

// readValues binds the uniforms that the shader uses. A param of the same name replaces any that is no array.
func (t *shadertoy) readValues(r *plan.LayerReader, file *shaderFile) {
	bind := func(glslType, name string, value func() *formula.Formula) {
		pos, used := file.firstUse(name)
		d := declaration{glslType: glslType, name: name, pos: pos}
		switch {
		case used && r.Declares(name):
			t.values = append(t.values, newUniform(r, d))
		case used:
			t.values = append(t.values, bindValue(d, value()))
		}
	}
	bind("vec3", "iResolution", func() *formula.Formula { return formula.Join(scene.BuiltinValue("window"), formula.Const(1)) })
	bind("float", "iTime", r.Seconds)
	bind("float", "iTimeDelta", r.SecondsPerStep)
	bind("float", "iFrameRate", func() *formula.Formula { return frameRate(r.SecondsPerStep()) })
	bind("int", "iFrame", r.Step)
	bind("vec4", "iMouse", plan.Pointer)
	// Every run starts at the same midnight, so that its pictures repeat. Months count from 0.
	bind("vec4", "iDate", func() *formula.Formula { return formula.Join(formula.Const(2000, 0, 1), r.Seconds()) })
	bind("float", "iSampleRate", func() *formula.Formula { return formula.Const(44100) })
	t.readsPointer = file.uses("iMouse") && !r.Declares("iMouse")

	// iChannelTime stays 0, as it does for a still picture.
	for i, image := range t.channels {
		if image != nil {
			t.values = append(t.values, bindValue(declaration{glslType: "vec3", name: fmt.Sprintf("iChannelResolution[%d]", i)}, image.Extent()))
		}
	}
}

func bindValue(d declaration, value *formula.Formula) binding {
	b := binding{declaration: d, value: value}
	b.scalar, b.width = parseGLSLType(d.glslType)
	return b
}

// frameRate returns the steps in a second, which is 0 where time stands still. For nil it returns nil.
func frameRate(dt *formula.Formula) *formula.Formula {
	if dt == nil {
		return nil
	}
	return dt.Map(func(seconds float64) float64 {
		if seconds == 0 {
			return 0
		}
		return 1 / seconds
	})
}

// prelude returns the code that goes between user.glsl and the shader. An ordinary shader, whose t is nil, has none.
func (t *shadertoy) prelude() (string, error) {
	if t == nil {
		return "", nil
	}
	text, err := readOwnShader("shadertoy.glsl")
	if err != nil || !t.packs {
		return t.defines + text, err
	}
	packing, err := readOwnShader("es_packing.glsl")
	return t.defines + text + packing, err
}

// bind sets the uniforms of shadertoy.glsl. The caller calls release after drawing.
func (t *shadertoy) bind(c *canvas) (release func()) {
	for _, b := range t.values {
		b.setValue(c, c.Vars)
	}
	var samplers [len(t.channels)]uint32
	gl.GenSamplers(int32(len(samplers)), &samplers[0])
	for i, image := range t.channels {
		// A new sampler repeats. OpenGL cannot interpolate integers.
		filter := int32(gl.NEAREST)
		if t.smooth && image != nil && image.ReadsAsReal() {
			filter = gl.LINEAR
		}
		gl.SamplerParameteri(samplers[i], gl.TEXTURE_MIN_FILTER, filter)
		gl.SamplerParameteri(samplers[i], gl.TEXTURE_MAG_FILTER, filter)
		gl.BindSampler(c.unit, samplers[i])
		if image == nil {
			c.bindTexture(channelName(i), gl.TEXTURE_2D, 0)
		} else {
			c.bindBuffer(channelName(i), image, image.Type)
		}
	}
	return func() { gl.DeleteSamplers(int32(len(samplers)), &samplers[0]) } // That unbinds them too.
}
