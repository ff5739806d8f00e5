package render

import (
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/shaders"
)

// programKey names a shader file and its variant. Each define is lines of "NAME" or "NAME TEXT".
type programKey struct {
	file    string
	defines [8]string
}

type program struct {
	id       uint32
	uniforms map[string]int32
}

func (p *program) uniform(name string) int32 {
	at, known := p.uniforms[name]
	if !known {
		at = gl.GetUniformLocation(p.id, gl.Str(name+"\x00"))
		p.uniforms[name] = at
	}
	return at
}

// buildProgram compiles a file twice, once with VERTEX defined and once with FRAGMENT.
func buildProgram(key programKey) (*program, error) {
	var text strings.Builder
	for _, define := range strings.FieldsFunc(strings.Join(key.defines[:], "\n"), func(r rune) bool { return r == '\n' }) {
		text.WriteString("#define " + define + "\n")
	}
	if err := include(&text, key.file); err != nil {
		return nil, err
	}
	p := &program{gl.CreateProgram(), map[string]int32{}}
	var log strings.Builder
	for stage, name := range map[uint32]string{gl.VERTEX_SHADER: "VERTEX", gl.FRAGMENT_SHADER: "FRAGMENT"} {
		shader := gl.CreateShader(stage)
		source, free := gl.Strs("#version 410 core\n#define " + name + "\n" + text.String() + "\x00")
		gl.ShaderSource(shader, 1, source, nil)
		free()
		gl.CompileShader(shader)
		log.WriteString(infoLog(shader, gl.GetShaderInfoLog))
		gl.AttachShader(p.id, shader)
		gl.DeleteShader(shader)
	}
	gl.LinkProgram(p.id)
	var linked int32
	if gl.GetProgramiv(p.id, gl.LINK_STATUS, &linked); linked == gl.FALSE {
		defer gl.DeleteProgram(p.id)
		return nil, fault.Machinef("the OpenGL driver cannot compile Tandem's own %s", key.file).
			Try("%s%s\nUpdate the driver.", log.String(), infoLog(p.id, gl.GetProgramInfoLog))
	}
	return p, nil
}

// include writes out a file of shaders/ with its #include lines, which GLSL lacks.
func include(out *strings.Builder, file string) error {
	text, err := shaders.FS.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		if name, found := strings.CutPrefix(line, "#include "); !found {
			out.WriteString(line)
		} else if err == nil {
			err = include(out, strings.Trim(name, "\"\r\n"))
		}
	}
	return err
}

func infoLog(object uint32, get func(uint32, int32, *int32, *uint8)) string {
	text := make([]byte, 1<<14)
	var length int32
	get(object, int32(len(text)), &length, &text[0])
	return string(text[:length])
}
