package render

import (
	"fmt"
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
	code string // This is text with blanks in place of its comments. For a mainImage, withMain replaces it.
}

// declaration is a uniform, an input or an output of a shader.
type declaration struct {
	glslType, name string
	array          bool
	initialised    bool // The shader gives it a value.
	pos            fault.Pos
}

// ownPrefix starts each name in the files that go before a user's shader.
const ownPrefix = "tandem_"

var (
	versionLine = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*version.*\n?`)
	// firstDirective matches #version and #extension. No declaration may come before those.
	firstDirective = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(?:version|extension).*`)
	nextDirective  = regexp.MustCompile(`^\s*#(?:\\\n|.)*`)
	ifLine         = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*if`)
	endifLine      = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*endif`)

	macroName           = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)`)
	macroWithParameters = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+\w+\((?:\\\n|.)*`)
	visible             = regexp.MustCompile(`\S`)
	innerList           = regexp.MustCompile(`[({][^(){}]*[)}]`)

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
	pattern := regexp.MustCompile(`\b` + qualifier + `\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+(\w[\w\s,\[\]]*(?:=[^;]*)?);`)
	// The parameters of a macro are not the names that it declares.
	code := macroWithParameters.ReplaceAllStringFunc(s.code, func(macro string) string { return visible.ReplaceAllString(macro, " ") })
	var all []declaration
	for _, match := range pattern.FindAllStringSubmatchIndex(code, -1) {
		pos := fault.Pos{File: s.file.String(), Line: 1 + strings.Count(code[:match[0]], "\n")}
		glslType, names := code[match[2]:match[3]], code[match[4]:match[5]]
		for innerList.MatchString(names) { // The commas in an initial value separate no names.
			names = innerList.ReplaceAllString(names, "")
		}
		for name := range strings.SplitSeq(names, ",") {
			name, _, initialised := strings.Cut(name, "=")
			name, _, array := strings.Cut(name, "[")
			all = append(all, declaration{glslType: glslType, name: strings.TrimSpace(name), array: array, initialised: initialised, pos: pos})
		}
	}
	return all
}

func (s *shaderFile) lineAt(offset int) int { return 1 + strings.Count(s.code[:offset], "\n") }

// firstUse returns the place where a name first appears. It reports false, and gives no line, if there is none.
func (s *shaderFile) firstUse(name string) (fault.Pos, bool) {
	pos := fault.Pos{File: s.file.String()}
	match := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).FindStringIndex(s.code)
	if match != nil {
		pos.Line = s.lineAt(match[0])
	}
	return pos, match != nil
}

// unusedPrefix returns a prefix for Tandem's own names that none of the texts contains.
func unusedPrefix(texts ...string) string {
	all, prefix := strings.Join(texts, "\n"), ownPrefix
	for i := 1; strings.Contains(all, prefix); i++ {
		prefix = "tandem" + strconv.Itoa(i) + "_"
	}
	return prefix
}

// preambleEnd returns the first place where a declaration may stand: after #version and #extension,
// and after the #endif of any condition on those. It reports false if there is code before that #endif.
func (s *shaderFile) preambleEnd() (end int, closed bool) {
	if matches := firstDirective.FindAllStringIndex(s.code, -1); matches != nil {
		end = matches[len(matches)-1][1]
	}
	for {
		head := s.code[:end]
		if len(ifLine.FindAllString(head, -1)) <= len(endifLine.FindAllString(head, -1)) {
			return end, true
		}
		next := nextDirective.FindString(s.code[end:])
		if next == "" {
			return end, false
		}
		end += len(next)
	}
}

// source returns the text to compile: Tandem's own code, then the user's, and then a main function that
// calls the user's and passes its result to the function finish, and ends with the statement last.
// It gets a #version if it has none.
// The user's lines keep their numbers, and their gl_FragCoord counts from the corner of the whole picture.
func (s *shaderFile) source(own, prefix string, result declaration, last string) string {
	end, closed := s.preambleEnd()
	head, rest := s.code[:end], s.code[end:]
	var text strings.Builder
	if !versionLine.MatchString(head) {
		text.WriteString(glslVersion + "#line 1\n")
	}
	text.WriteString(head + "\n")
	// Macros among the #extension lines would reach Tandem's code, so they are taken back until that has passed.
	again := ""
	if closed {
		again = firstDirective.ReplaceAllString(head, "")
	}
	for _, macro := range macroName.FindAllStringSubmatch(again, -1) {
		text.WriteString("#undef " + macro[1] + "\n")
	}
	text.WriteString(strings.ReplaceAll(own, ownPrefix, prefix) + again)
	fmt.Fprintf(&text, "\n#define main %smain\n#line %d\n", prefix, s.lineAt(end))
	text.WriteString(fragCoord.ReplaceAllStringFunc(rest, func(match string) string {
		if match != "gl_FragCoord" {
			return match // This is a redeclaration, which must stay as it is.
		}
		return "(gl_FragCoord + " + prefix + "corner)"
	}))
	text.WriteString("\n\n#undef main\n")
	for _, macro := range macroName.FindAllStringSubmatchIndex(s.code, -1) {
		if s.code[macro[2]:macro[3]] == result.name && s.lineAt(macro[2]) > result.pos.Line {
			text.WriteString("#undef " + result.name + "\n") // It hides the variable.
		}
	}
	fmt.Fprintf(&text, "void main() { %smain(); %[1]sfinish(%s); %s }\n", prefix, result.name, last)
	return text.String()
}

// errors turns the compiler's log into errors at the user's lines. For an empty log it returns nil.
func (s *shaderFile) errors(log, prefix string) error {
	var errs fault.List
	lines := strings.Split(strings.TrimRight(s.text, "\n"), "\n")
	for entry := range strings.Lines(log) {
		match := glslError.FindStringSubmatch(strings.TrimSpace(entry))
		if match == nil || strings.HasPrefix(match[4], " ") { // Mesa indents each of the many overloads that a call does not fit.
			continue
		}
		line, _ := strconv.Atoi(match[1] + match[2] + match[3]) // One of the three matched digits, and the others are empty.
		line = min(max(line, 1), len(lines))
		message := strings.NewReplacer(prefix+"main", "main", prefix+esInfix, "", "; candidates are:", "").Replace(match[4])
		errs.Inputf(fault.Pos{File: s.file.String(), Line: line}, "%s", message).Try("| %s", strings.TrimSpace(lines[line-1]))
	}
	if errs.Len() == 0 && log != "" {
		errs.Inputf(fault.Pos{File: s.file.String()}, "the shader does not compile; the driver says:").Try("%s", strings.TrimSpace(log))
	}
	return errs.Err()
}
