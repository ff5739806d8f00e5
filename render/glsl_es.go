package render

import (
	"regexp"
	"strings"
)

// esInfix follows Tandem's prefix in each name that fromES changes. Errors are shown without the two.
const esInfix = "es_"

var (
	continuedLines = regexp.MustCompile(`(?m)^(?:.*\\\n)+.*`)
	identifier     = regexp.MustCompile(`\b[A-Za-z_]\w*`)

	// desktopKeyword matches the words that a shader in GLSL ES 3.00 may take for names, and that a desktop's compiler keeps for itself.
	desktopKeyword = regexp.MustCompile(`^(?:precise|packed|row_major|buffer|shared|dmat[234](?:x[234])?)$`)
	// desktopFunction matches the built-in functions that GLSL ES 3.00 lacks, so that a shader may have its own of the same name.
	desktopFunction = regexp.MustCompile(`^(?:noise[1-4]|fma|frexp|ldexp|bitCount|find[LM]SB|bitfield(?:Extract|Insert|Reverse)|` +
		`uaddCarry|usubBorrow|[ui]mulExtended|(?:un)?pack(?:[US]norm4x8|Double2x32)|textureGather|textureQueryLod|texture(?:[123]D|Cube)(?:Lod)?|max3|min3|mid3)$`)
	functionHead = regexp.MustCompile(`\b(\w+)\s+(\w+)\s*\([^(){};]*\)\s*\{`)
	// esFunction matches the functions of es_packing.glsl.
	esFunction = regexp.MustCompile(`\b(?:un)?pack(?:Half|Snorm)2x16\b`)
)

// fromES turns GLSL ES 3.00, as a browser runs it, into GLSL 4.10. The code has no comments, and each
// line keeps its number. Where it matches esFunction, es_packing.glsl must come before it.
func fromES(code, prefix string) string {
	code = continuedLines.ReplaceAllStringFunc(code, func(lines string) string {
		return strings.ReplaceAll(lines, "\\\n", "") + strings.Repeat("\n", strings.Count(lines, "\n"))
	})
	code = strings.ReplaceAll(code, "\ufeff", "") // Joining two files, as for a Common tab, may leave a byte order mark inside.
	code = versionLine.ReplaceAllStringFunc(code, blank)
	return startAtZero(renameForDesktop(code, prefix), prefix)
}

// renameForDesktop changes the names that mean something else in GLSL 4.10.
func renameForDesktop(code, prefix string) string {
	defined := map[string]bool{}
	for _, head := range functionHead.FindAllStringSubmatch(code, -1) {
		defined[head[2]] = true
	}
	return identifier.ReplaceAllStringFunc(code, func(name string) string {
		if desktopKeyword.MatchString(name) || esFunction.MatchString(name) || defined[name] && desktopFunction.MatchString(name) {
			return prefix + esInfix + name
		}
		return name
	})
}

// blank returns spaces in place of text, with the same length and the same lines.
func blank(text string) string {
	spaces := []byte(text)
	for i, c := range spaces {
		if c != '\n' {
			spaces[i] = ' '
		}
	}
	return string(spaces)
}
