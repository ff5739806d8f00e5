package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A browser starts each variable of a shader at zero, and many shaders count on that, as in
// for (float i; i < 9.; i++). On a desktop such a variable holds anything, so this file writes the zeros out.

// longestZeroArray bounds the text that an array's zeros may take.
const longestZeroArray = 1024

var (
	plainType   = regexp.MustCompile(`^(?:float|u?int|bool|[iub]?vec[234]|mat[234](?:x[234])?)$`)
	oneWord     = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(\w+)[ \t]*$`)
	constantInt = regexp.MustCompile(`\bconst\s+int\s+(\w+)\s*=\s*(\d+)\s*;`)
	structType  = regexp.MustCompile(`\bstruct\b\s*(\w*)\s*\{([^{}]*)\}[^;]*;`)
	// interfaceVariable matches a declaration that may not, or need not, get a value here.
	interfaceVariable = regexp.MustCompile(`\buniform\b[^;{]*(?:\{[^}]*\})?[^;]*;|\b(?:in|out)\s[^;(){}]*;`)
	member            = regexp.MustCompile(`^\s*(?:(?:low|medium|high)p\s+)?(\w+)\s+([^#]*)$`)
	bareDeclarator    = regexp.MustCompile(`^\s*([A-Za-z_]\w*)\s*(?:\[\s*(\w+)\s*\])?\s*$`)
	outParameter      = regexp.MustCompile(`\bout\s+(?:(?:low|medium|high)p\s+)?(\w+)\s+(\w+)\s*(?:\[\s*(\w+)\s*\])?\s*[,)]`)
	startOfBody       = regexp.MustCompile(`^[^(){};]*\)\s*\{`)
	startOfDeclarator = regexp.MustCompile(`^\s+[A-Za-z_]\w*\s*[,;=\[]`)
)

// insertion is text to add before an offset of the code.
type insertion struct {
	offset int
	text   string
}

// zeroWriter finds the variables that have no initial value.
type zeroWriter struct {
	code       string
	macros     map[string]bool
	words      map[string]string // These are the macros and the constants that stand for one type or one number.
	structs    map[string]string // Each struct's zero is a constant of this name.
	insertions []insertion
}

// startAtZero gives each variable that has no initial value, and each out parameter, the value zero.
// It adds no line. Whatever it cannot read, it leaves as it is.
func startAtZero(code, prefix string) string {
	z := zeroWriter{code: code, macros: map[string]bool{}, words: map[string]string{}, structs: map[string]string{}}
	z.readWords()
	z.zeroStructs(prefix)
	z.zeroParameters()
	z.zeroVariables()
	slices.SortStableFunc(z.insertions, func(a, b insertion) int { return cmp.Compare(a.offset, b.offset) })
	var out strings.Builder
	done := 0
	for _, in := range z.insertions {
		out.WriteString(code[done:in.offset] + in.text)
		done = in.offset
	}
	return out.String() + code[done:]
}

func (z *zeroWriter) insert(offset int, text string) {
	z.insertions = append(z.insertions, insertion{offset, text})
}

func (z *zeroWriter) readWords() {
	definitions := map[string]int{}
	for _, macro := range macroName.FindAllStringSubmatch(z.code, -1) {
		z.macros[macro[1]] = true
		definitions[macro[1]]++
	}
	constants := constantInt.FindAllStringSubmatch(z.code, -1)
	for _, constant := range constants {
		definitions[constant[1]]++
	}
	for _, word := range append(oneWord.FindAllStringSubmatch(z.code, -1), constants...) {
		if definitions[word[1]] == 1 { // Among several, only the compiler knows which one holds.
			z.words[word[1]] = word[2]
		}
	}
}

// zero returns the zero of a type, or of an array of it if length is not empty. It returns "" if it knows none.
func (z *zeroWriter) zero(glslType, length string) string {
	meant := cmp.Or(z.words[glslType], glslType)
	element := z.structs[meant]
	if plainType.MatchString(glslType) || plainType.MatchString(meant) {
		element = glslType + "(0)"
	}
	if element == "" || length == "" {
		return element
	}
	count, err := strconv.ParseInt(cmp.Or(z.words[length], length), 0, 0)
	if err != nil || count < 1 || count > longestZeroArray {
		return ""
	}
	return glslType + "[](" + strings.Repeat(element+",", int(count)-1) + element + ")"
}

// zeroStructs follows each struct with a constant for its zero. A constructor could not be written at
// each variable, since a name there may hide the type of a member.
func (z *zeroWriter) zeroStructs(prefix string) {
	definitions := structType.FindAllStringSubmatchIndex(z.code, -1)
	unreadable := map[string]bool{"": true}
	for _, at := range definitions {
		name := z.code[at[2]:at[3]]
		members := z.zeroMembers(z.code[at[4]:at[5]])
		if members == nil || unreadable[name] {
			unreadable[name] = true
			delete(z.structs, name)
			continue
		}
		z.structs[name] = prefix + "zero" + strings.Trim(name, "_")
		z.insert(at[1], fmt.Sprintf(" const %s %s = %[1]s(%[3]s);", name, z.structs[name], strings.Join(members, ",")))
	}
}

// zeroMembers returns the zero of each member in the body of a struct, or nil unless it knows them all.
func (z *zeroWriter) zeroMembers(body string) (zeros []string) {
	for line := range strings.SplitSeq(strings.TrimSuffix(strings.TrimSpace(body), ";"), ";") {
		declared := member.FindStringSubmatch(line)
		if declared == nil {
			return nil
		}
		for declarator := range strings.SplitSeq(declared[2], ",") {
			zero := z.zeroFor(declared[1], declarator)
			if zero == "" {
				return nil
			}
			zeros = append(zeros, zero)
		}
	}
	return zeros
}

// zeroFor returns the zero for a declarator such as "a" or "a[3]". It returns "" for one that has a value, or that a macro may give one.
func (z *zeroWriter) zeroFor(glslType, declarator string) string {
	bare := bareDeclarator.FindStringSubmatch(declarator)
	if bare == nil || z.macros[bare[1]] {
		return ""
	}
	return z.zero(glslType, bare[2])
}

func (z *zeroWriter) zeroParameters() {
	for _, at := range outParameter.FindAllStringSubmatchIndex(z.code, -1) {
		parameter := outParameter.FindStringSubmatch(z.code[at[0]:at[1]])
		last := at[1] - 1 // This is the comma or the bracket after it.
		toBody := startOfBody.FindString(z.code[last:])
		if zero := z.zero(parameter[1], parameter[3]); toBody != "" && zero != "" && !strings.Contains(toBody, "#") {
			z.insert(last+len(toBody), fmt.Sprintf(" %s = %s;", parameter[2], zero))
		}
	}
}

func (z *zeroWriter) zeroVariables() {
	code := interfaceVariable.ReplaceAllStringFunc(structType.ReplaceAllStringFunc(z.code, blank), blank)
	for _, word := range identifier.FindAllStringIndex(code, -1) {
		glslType, start, end := code[word[0]:word[1]], word[1], len(code)
		if z.zero(glslType, "") == "" {
			continue
		}
		line := code[strings.LastIndexByte(code[:start], '\n')+1:]
		if rest, _, _ := strings.Cut(code[start:], "\n"); strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") {
			end = start + len(rest) // A declaration in a macro ends with the macro.
		}
		if !startOfDeclarator.MatchString(code[start:end]) {
			continue
		}
		for _, declarator := range splitDeclarators(code[start:end]) {
			start += len(declarator)
			if zero := z.zeroFor(glslType, declarator); zero != "" {
				z.insert(start, " = "+zero)
			}
			start++
		}
	}
}

// splitDeclarators cuts the text up to the first semicolon at its outer commas. It returns nil if that
// text is no list of declarators, as in a list of parameters.
func splitDeclarators(text string) (declarators []string) {
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth == 0 && c == ',':
			declarators = append(declarators, text[start:i])
			start = i + 1
		case depth == 0 && c == ';':
			return append(declarators, text[start:i])
		}
		if depth < 0 || c == '{' || c == '}' {
			return nil
		}
	}
	return nil
}
