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
	code string // This is text with blanks in place of its comments.
}

// declaration is a uniform, an input or an output of a shader.
type declaration struct {
	glslType, name string
	array          bool
	pos            fault.Pos
}

var (
	versionLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*version.*\n?`)
	// preamble matches #version and #extension, with any #endif after them. No declaration may come before those.
	preamble  = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:version|extension).*\n?(?:\s*#[ \t]*endif.*\n)*`)
	fragCoord = regexp.MustCompile(`(\bvec4\s+)?\bgl_FragCoord\b`)
	// glslError matches an error in the log of Mesa, of NVIDIA, or of AMD and Apple. Each has its own group for the line.
	glslError = regexp.MustCompile(`^(?:0:(\d+)\(\d+\): (?:preprocessor )?error: |0\((\d+)\) ?: error \w+: |ERROR: 0:(\d+): )(.*)`)
)

func newShaderFile(file scene.File, contents []byte) *shaderFile {
	text := ctext.Normalise(string(contents))
	return &shaderFile{file, text, ctext.WithoutComments(text)}
}

// declared lists the shader's variables that have a qualifier, such as "uniform". The plan must know
// them before there is a GL context, since they decide which buffers are shared.
func (s *shaderFile) declared(qualifier string) []declaration {
	pattern := regexp.MustCompile(`\b` + qualifier + `\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+([\w\s,\[\]]+);`)
	var all []declaration
	for _, match := range pattern.FindAllStringSubmatchIndex(s.code, -1) {
		pos := fault.Pos{File: s.file.String(), Line: s.lineAt(match[0])}
		glslType, names := s.code[match[2]:match[3]], s.code[match[4]:match[5]]
		for name := range strings.SplitSeq(names, ",") {
			name, _, array := strings.Cut(name, "[")
			all = append(all, declaration{glslType: glslType, name: strings.TrimSpace(name), array: array, pos: pos})
		}
	}
	return all
}

func (s *shaderFile) lineAt(offset int) int { return 1 + strings.Count(s.code[:offset], "\n") }

// source returns the text to compile. Its main is renamed, so that a wrapper can call it, and its
// gl_FragCoord counts from the corner of the whole picture, not of the tile. It gets a #version if it
// has none. Its lines keep their numbers.
func (s *shaderFile) source() string {
	end := 0
	if matches := preamble.FindAllStringIndex(s.code, -1); matches != nil {
		end = matches[len(matches)-1][1]
	}
	head, rest := s.code[:end], s.code[end:]
	if !versionLine.MatchString(head) {
		head = glslVersion + "#line 1\n" + head
	}
	head += "#define main tandem_main\nuniform vec4 tandem_corner;\n#line " + strconv.Itoa(s.lineAt(end)) + "\n"
	rest = fragCoord.ReplaceAllStringFunc(rest, func(match string) string {
		if match != "gl_FragCoord" {
			return match // This is a redeclaration, which must stay as it is.
		}
		return "(gl_FragCoord + tandem_corner)"
	})
	return head + rest + "\n"
}

// errors turns the compiler's log into errors at the user's lines. For an empty log it returns nil.
func (s *shaderFile) errors(log string) error {
	var errs fault.List
	lines := strings.Split(strings.TrimRight(s.text, "\n"), "\n")
	for entry := range strings.Lines(log) {
		match := glslError.FindStringSubmatch(strings.TrimSpace(entry))
		if match == nil {
			continue
		}
		line, _ := strconv.Atoi(match[1] + match[2] + match[3]) // One of the three matched digits, and the others are empty.
		line = min(max(line, 1), len(lines))
		message := strings.ReplaceAll(match[4], "tandem_main", "main")
		errs.Inputf(fault.Pos{File: s.file.String(), Line: line}, "%s", message).Try("| %s", strings.TrimSpace(lines[line-1]))
	}
	if errs.Len() == 0 && log != "" {
		errs.Inputf(fault.Pos{File: s.file.String()}, "the shader does not compile; the driver says:").Try("%s", strings.TrimSpace(log))
	}
	return errs.Err()
}
