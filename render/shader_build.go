package render

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
)

// key names the program by its text, so that a reload which leaves the text alone compiles nothing.
// Unlike the keys of Tandem's own programs, it has no file.
func (s *userShader) key(v variant) programKey {
	key := programKey{defines: [8]string{s.vertexText(), s.fragment.text, s.blend, s.lastStatement}, variant: v}
	if s.toy != nil {
		key.defines[4] = s.toy.defines
	}
	return key
}

func (s *userShader) vertexText() string {
	if s.vertex == nil {
		return ""
	}
	return s.vertex.text
}

// ownName matches the names that Tandem's shaders declare outside functions, and gl_ names. No other word of GLSL has a capital first or an underscore.
var ownName = regexp.MustCompile(`\b(?:[A-Z]\w*|[a-z]+_\w+)`)

// fragmentPrelude returns what goes before the user's fragment shader.
func (s *userShader) fragmentPrelude(v variant) (string, error) {
	srgb, srgbErr := readOwnShader("srgb.glsl")
	store, storeErr := readOwnShader("fragment.glsl")
	finish, finishErr := readOwnShader("user.glsl")
	toy, toyErr := s.toy.prelude()
	depth := "DEPTH gl_FragCoord[2]" // The user may have a macro named z.
	if s.writesDepth {
		depth = "DEPTH gl_FragDepth"
	}
	// An old version of GLSL cannot place its outputs, so link does.
	shared := macroLines(s.blend, depth, v.defines(), "PLACED(number)") + srgb + store
	shared = ownName.ReplaceAllStringFunc(shared, func(name string) string {
		if strings.HasPrefix(name, "gl_") {
			return name
		}
		return ownPrefix + name
	})
	return shared + finish + toy, errors.Join(srgbErr, storeErr, finishErr, toyErr)
}

// compile adds a variant of the shader's program to the canvas, unless that has it.
func (s *userShader) compile(c *canvas, v variant) error {
	if c.programs[s.key(v)] != nil {
		return nil
	}
	screen, screenErr := readOwnShader("screen.glsl")
	beforeVertex, vertexErr := readOwnShader("crop.glsl")
	beforeFragment, fragmentErr := s.fragmentPrelude(v)
	if err := errors.Join(screenErr, vertexErr, fragmentErr); err != nil {
		return err
	}
	vertex := s.vertex
	if vertex == nil {
		// Some drivers refuse a uniform that has the name of another stage's output.
		if slices.ContainsFunc(s.fragment.declared("uniform"), func(d declaration) bool { return d.name == "uv" }) {
			screen = "#define uv " + s.prefix + "uv\n" + screen
		}
		vertex = &shaderFile{code: "#define VERTEX\n" + screen}
	}
	p, logs := link(
		vertex.source(beforeVertex, s.prefix, declaration{name: "gl_Position"}, s.lastStatement),
		s.fragment.source(beforeFragment, s.prefix, s.output, ""),
		s.output.name, s.prefix+"other_outputs")
	if p == nil {
		return s.buildError(logs)
	}
	if err := s.checkAllBound(p); err != nil {
		gl.DeleteProgram(p.id)
		return err
	}
	p.fixUnits(s.prefix)
	c.programs[s.key(v)] = p
	return nil
}

func (s *userShader) buildError(logs buildLogs) error {
	vertex := cmp.Or(s.vertex, s.fragment) // Without a vertex shader, an error can only name the other file.
	if err := errors.Join(vertex.errors(logs.vertex, s.prefix), s.fragment.errors(logs.fragment, s.prefix)); err != nil {
		return err
	}
	return fault.Inputf(fault.Pos{File: s.fragment.file.String()}, "the shader does not link; the driver says:").
		Try("%s\nEach input of the fragment shader needs an output of the vertex shader; without one of your own, that is `vec2 uv`.", strings.TrimSpace(logs.linker))
}

// checkAllBound refuses a uniform or a vertex input that the program uses, and that was not found in
// the shader's text. It would be 0 in silence.
func (s *userShader) checkAllBound(p *program) error {
	var errs fault.List
	check := func(qualifier string, names []string, files ...*shaderFile) {
		var found []declaration
		for _, file := range files {
			found = append(found, file.declared(qualifier)...)
		}
		for _, name := range names {
			notUsers := strings.HasPrefix(name, s.prefix) || strings.HasPrefix(name, "gl_") || s.toy != nil && toyUniform.MatchString(name)
			if notUsers || slices.ContainsFunc(found, func(d declaration) bool { return d.name == name }) {
				continue
			}
			pos, inFirst := files[0].firstUse(name)
			if !inFirst {
				pos, _ = files[len(files)-1].firstUse(name)
			}
			errs.Inputf(pos, "%s would get no value, since it is declared by a macro, in a block, or in another form that Tandem cannot read", name).
				Try("Write its declaration out on its own, as in: %s TYPE %s;", qualifier, name)
		}
	}
	check("uniform", activeNames(p, gl.ACTIVE_UNIFORMS, gl.GetActiveUniform), s.fragment, cmp.Or(s.vertex, s.fragment))
	if s.vertex != nil {
		check("in", activeNames(p, gl.ACTIVE_ATTRIBUTES, gl.GetActiveAttrib), s.vertex)
	}
	return errs.Err()
}

// activeNames lists the variables of one kind that a program uses. An array or a struct counts as one.
func activeNames(p *program, kind uint32, describe func(program, index uint32, room int32, length, size *int32, glType *uint32, name *uint8)) []string {
	var count int32
	gl.GetProgramiv(p.id, kind, &count)
	var names []string
	text := make([]byte, 1024)
	for i := range uint32(count) {
		var length, size int32
		var glType uint32
		describe(p.id, i, int32(len(text)), &length, &size, &glType, &text[0])
		name, _, _ := strings.Cut(string(text[:length]), "[")
		name, _, _ = strings.Cut(name, ".")
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
