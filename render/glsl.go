package render

import (
	"regexp"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// shaderFile is one of the user's GLSL files.
type shaderFile struct {
	file scene.File
	text string
	code string // text with its comments blanked
}

// declaration is a uniform, an input or an output of a stage.
type declaration struct {
	kind, name string
	array      bool
	pos        fault.Pos
}

var (
	versionLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*version.*\n?`)
	// Declarations must follow the last #extension, and any #endif that closes its test.
	preamble  = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:version|extension).*\n?(?:\s*#[ \t]*endif.*\n)*`)
	fragCoord = regexp.MustCompile(`(\bvec4\s+)?\bgl_FragCoord\b`)
	// Mesa's, NVIDIA's, and AMD's and Apple's.
	glslError = regexp.MustCompile(`^(?:0:(\d+)\(\d+\): (?:preprocessor )?error: |0\((\d+)\) ?: error \w+: |ERROR: 0:(\d+): )(.*)`)
)

func newShaderFile(file scene.File, contents []byte) *shaderFile {
	text := ctext.Plain(string(contents))
	return &shaderFile{file, text, ctext.WithoutComments(text)}
}

// declared lists the stage's variables of one qualifier. The scene must know them before there
// is a GL context, since they decide which buffers are shared.
func (s *shaderFile) declared(qualifier string) (all []declaration) {
	pattern := regexp.MustCompile(`\b` + qualifier + `\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+([\w\s,\[\]]+);`)
	for _, at := range pattern.FindAllStringSubmatchIndex(s.code, -1) {
		pos := fault.Pos{File: s.file.String(), Line: 1 + strings.Count(s.code[:at[0]], "\n")}
		for name := range strings.SplitSeq(s.code[at[4]:at[5]], ",") {
			name, _, array := strings.Cut(name, "[")
			all = append(all, declaration{s.code[at[2]:at[3]], strings.TrimSpace(name), array, pos})
		}
	}
	return all
}

// source is the shaderFile with its main renamed, for a wrapper to call, and gl_FragCoord counted from
// the corner of the whole picture. It supplies the version if need be, and keeps the numbering.
func (s *shaderFile) source() string {
	head, end := "", 0
	for _, at := range preamble.FindAllStringIndex(s.code, -1) {
		head, end = s.code[:at[1]], at[1]
	}
	if !versionLine.MatchString(head) {
		head = glslVersion + "#line 1\n" + head
	}
	head += "#define main tandem_main\nuniform vec4 tandem_corner;\n#line " + strconv.Itoa(1+strings.Count(s.code[:end], "\n")) + "\n"
	return head + fragCoord.ReplaceAllStringFunc(s.code[end:], func(use string) string {
		if use != "gl_FragCoord" {
			return use // a declaration
		}
		return "(gl_FragCoord + tandem_corner)"
	}) + "\n"
}

// errors turns the compiler's log into errors at the user's lines.
func (s *shaderFile) errors(log string) error {
	var errs fault.List
	lines := strings.Split(strings.TrimRight(s.text, "\n"), "\n")
	for entry := range strings.Lines(log) {
		if match := glslError.FindStringSubmatch(strings.TrimSpace(entry)); match != nil {
			line, _ := strconv.Atoi(match[1] + match[2] + match[3]) // one of them matched digits
			line = min(max(line, 1), len(lines))
			errs.Inputf(fault.Pos{File: s.file.String(), Line: line}, "%s", strings.ReplaceAll(match[4], "tandem_main", "main")).Try("| %s", strings.TrimSpace(lines[line-1]))
		}
	}
	if errs.Len() == 0 && log != "" {
		errs.Inputf(fault.Pos{File: s.file.String()}, "the shader does not compile; the driver says:").Try("%s", strings.TrimSpace(log))
	}
	return errs.Err()
}
