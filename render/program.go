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
	p, logs := link([2]string{glslVersion + "#define VERTEX\n" + text.String(), glslVersion + "#define FRAGMENT\n" + text.String()})
	if p == nil {
		return nil, fault.Machinef("the OpenGL driver cannot compile Tandem's own %s", key.file).Try("%s\nUpdate the driver.", strings.Join(logs[:], ""))
	}
	return p, nil
}

const glslVersion = "#version 410 core\n"

// link builds a vertex and a fragment shader; outputs names the latter's, in order, where its
// source does not place them. On failure the program is nil, and the logs are those of the two
// stages and of the linker.
func link(sources [2]string, outputs ...string) (p *program, logs [3]string) {
	id := gl.CreateProgram()
	for i, kind := range [2]uint32{gl.VERTEX_SHADER, gl.FRAGMENT_SHADER} {
		shader := gl.CreateShader(kind)
		source, free := gl.Strs(sources[i] + "\x00")
		gl.ShaderSource(shader, 1, source, nil)
		free()
		gl.CompileShader(shader)
		var compiled int32
		if gl.GetShaderiv(shader, gl.COMPILE_STATUS, &compiled); compiled == gl.FALSE {
			logs[i] = infoLog(shader, gl.GetShaderInfoLog)
		}
		gl.AttachShader(id, shader)
		gl.DeleteShader(shader)
	}
	for i, name := range outputs {
		gl.BindFragDataLocation(id, uint32(i), gl.Str(name+"\x00"))
	}
	gl.LinkProgram(id)
	var linked int32
	if gl.GetProgramiv(id, gl.LINK_STATUS, &linked); linked == gl.FALSE {
		logs[2] = infoLog(id, gl.GetProgramInfoLog)
		gl.DeleteProgram(id)
		return nil, logs
	}
	return &program{id, map[string]int32{}}, logs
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
