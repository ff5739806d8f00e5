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
	variant variant
}

// program is a linked GL program.
type program struct {
	id       uint32
	uniforms map[string]int32 // These are the locations that have been looked up.
}

// uniform returns the location of a uniform, or -1 if the program does not use it.
func (p *program) uniform(name string) int32 {
	location, known := p.uniforms[name]
	if !known {
		location = gl.GetUniformLocation(p.id, gl.Str(name+"\x00"))
		p.uniforms[name] = location
	}
	return location
}

const glslVersion = "#version 410 core\n"

// buildProgram compiles a file of shaders/ twice, once with VERTEX defined and once with FRAGMENT.
func buildProgram(key programKey) (*program, error) {
	text, err := readOwnShader(key.file)
	if err != nil {
		return nil, err
	}
	text = macroLines(append(key.defines[:], key.variant.defines())...) + text
	p, logs := link(glslVersion+"#define VERTEX\n"+text, glslVersion+"#define FRAGMENT\n"+text)
	if p == nil {
		return nil, fault.Machinef("the OpenGL driver cannot compile Tandem's own %s", key.file).
			Try("%s\nUpdate the driver.", logs.vertex+logs.fragment+logs.linker)
	}
	p.fixUnits("")
	return p, nil
}

// macroLines returns the directives for defines, each of which is lines of "NAME" or "NAME TEXT".
func macroLines(defines ...string) string {
	var macros strings.Builder
	for define := range strings.SplitSeq(strings.Join(defines, "\n"), "\n") {
		if define != "" {
			macros.WriteString("#define " + define + "\n")
		}
	}
	return macros.String()
}

// buildLogs are the driver's messages about the steps that failed.
type buildLogs struct{ vertex, fragment, linker string }

// link builds a program from two shaders. The names in outputs give the order of the fragment shader's
// outputs, for a source that does not place them itself. On failure the program is nil.
func link(vertex, fragment string, outputs ...string) (*program, buildLogs) {
	id := gl.CreateProgram()
	var logs buildLogs
	logs.vertex = attachShader(id, gl.VERTEX_SHADER, vertex)
	logs.fragment = attachShader(id, gl.FRAGMENT_SHADER, fragment)
	for i, name := range outputs {
		gl.BindFragDataLocation(id, uint32(i), gl.Str(name+"\x00"))
	}
	gl.LinkProgram(id)
	var linked int32
	gl.GetProgramiv(id, gl.LINK_STATUS, &linked)
	if linked == gl.FALSE {
		logs.linker = infoLog(id, gl.GetProgramInfoLog)
		gl.DeleteProgram(id)
		return nil, logs
	}
	return &program{id: id, uniforms: map[string]int32{}}, logs
}

// attachShader compiles a shader and gives it to the program. It returns the compiler's log if that fails.
func attachShader(program, kind uint32, text string) string {
	shader := gl.CreateShader(kind)
	defer gl.DeleteShader(shader) // It lives on for as long as the program does.
	source, free := gl.Strs(text + "\x00")
	gl.ShaderSource(shader, 1, source, nil)
	free()
	gl.CompileShader(shader)
	gl.AttachShader(program, shader)
	var compiled int32
	gl.GetShaderiv(shader, gl.COMPILE_STATUS, &compiled)
	if compiled == gl.FALSE {
		return infoLog(shader, gl.GetShaderInfoLog)
	}
	return ""
}

// readOwnShader returns a file of shaders/ with its #include lines expanded, since GLSL has no #include.
func readOwnShader(file string) (string, error) {
	text, err := shaders.FS.ReadFile(file)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for line := range strings.Lines(string(text)) {
		name, isInclude := strings.CutPrefix(line, "#include ")
		if !isInclude {
			out.WriteString(line)
			continue
		}
		included, err := readOwnShader(strings.Trim(name, "\"\r\n"))
		if err != nil {
			return "", err
		}
		out.WriteString(included)
	}
	return out.String(), nil
}

func infoLog(object uint32, get func(uint32, int32, *int32, *uint8)) string {
	text := make([]byte, 1<<14)
	var length int32
	get(object, int32(len(text)), &length, &text[0])
	return string(text[:length])
}
