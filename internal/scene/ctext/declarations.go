package ctext

import (
	"regexp"
	"slices"
	"strings"
)

// Declarations holds a program's functions, macros, types and constants, by the names that they
// declare. A name may have several, since conditions such as #if are not evaluated.
type Declarations map[string][]*declaration

type declaration struct {
	text string   // This includes the conditions around it, and is the same in any layout.
	uses []string // These are the names that it may take from other declarations.
	code []Token  // This is the declaration alone.
}

// Text returns the declarations of a name, with a blank between any two tokens.
func (all Declarations) Text(name string) string {
	var texts []string
	for _, d := range all[name] {
		texts = append(texts, d.text)
	}
	return strings.Join(texts, "\n")
}

// Reached returns the texts of the named declarations and of all that they use, at any depth.
// A text is the same whatever the comments and the layout are, and wherever in the program it stands.
func (all Declarations) Reached(names ...string) map[string]bool {
	texts := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		for _, d := range all[queue[0]] {
			if !texts[d.text] {
				texts[d.text] = true
				queue = append(queue, d.uses...)
			}
		}
	}
	return texts
}

var numberType = regexp.MustCompile(`^(u?(char|short|int|long)|half|float|double|bool|size_t)\d*$`)

// ReadDeclarations reads OpenCL C whose includes have been written out.
func ReadDeclarations(text string) Declarations {
	r := reader{all: Declarations{}, macros: Macros{}}
	var tokens []Token
	for _, line := range Lines(strings.ReplaceAll(text, "\\\n", "")) {
		for i := range line.Tokens {
			line.Tokens[i].Line = 0 // Otherwise __LINE__ would make a text depend on where it stands.
		}
		if line.Directive == "" {
			tokens = append(tokens, line.Tokens...)
			continue
		}
		r.code(tokens)
		tokens = nil
		r.directive(line)
	}
	r.code(tokens)
	return r.all
}

// reader splits a program into declarations.
type reader struct {
	all        Declarations
	macros     Macros      // These are the macros with parameters.
	conditions []condition // These are the #if directives that are open.

	pending []Token // These are the tokens of the declaration that is being read.
	depth   int     // This counts its open brackets.
}

type condition struct {
	tokens []Token // These are its directives so far, from #if to #else.
	depth  int     // Each branch starts with this many open brackets.
}

func (r *reader) directive(line Line) {
	name := line.Directive
	tokens := append([]Token{{Text: "#" + name}}, line.Tokens...)
	last := len(r.conditions) - 1
	switch {
	case name == "define" || name == "undef":
		r.define(tokens)
		return
	case strings.HasPrefix(name, "if"):
		r.conditions = append(r.conditions, condition{tokens, r.depth})
	case strings.HasPrefix(name, "el") && last >= 0:
		r.conditions[last].tokens = append(r.conditions[last].tokens, tokens...)
		r.depth = r.conditions[last].depth
	case name == "endif" && last >= 0:
		r.conditions = r.conditions[:last]
	}
	if len(r.pending) > 0 {
		r.pending = append(r.pending, tokens...)
	}
}

// define reads a #define or an #undef, whose first token is the directive.
func (r *reader) define(tokens []Token) {
	if len(tokens) < 2 {
		return
	}
	m := ReadMacro(tokens[1:])
	// An include guard selects nothing, so it is not a condition of the header's declarations.
	if last := len(r.conditions) - 1; last >= 0 && len(tokens) == 2 && slices.Equal(Words(r.conditions[last].tokens), []string{"#ifndef", m.Name}) {
		r.conditions[last].tokens = nil
	}
	if m.function {
		r.macros[m.Name] = m
	}
	r.add([]string{m.Name}, tokens, m.params)
}

// code reads tokens that lie between two directives, or that a macro expands to.
func (r *reader) code(tokens []Token) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i].Text
		// Outside functions and initial values, only its expansion tells what a macro declares.
		if m := r.macros[t]; m != nil && r.depth == 0 && textAt(tokens, i+1) == "(" && index(r.pending, "=") < 0 {
			if _, length := Split(tokens[i+1:]); length > 0 {
				delete(r.macros, t) // As in C, a macro does not expand within itself.
				r.code(Macros{t: m}.Expand(tokens[i:][:1+length]))
				r.macros[t] = m
				i += length
				continue
			}
		}
		r.pending = append(r.pending, tokens[i])
		r.depth = max(0, r.depth+Nesting(t))
		if r.depth > 0 || t != ";" && t != "}" {
			continue
		}
		if names, isFunction := declared(r.pending); t == ";" || isFunction {
			r.add(names, r.pending, nil)
			r.pending = nil
		}
	}
}

func (r *reader) add(names []string, tokens []Token, params []string) {
	var all []string
	for _, c := range r.conditions {
		all = append(all, Words(c.tokens)...)
	}
	all = append(all, Words(tokens)...)
	d := &declaration{strings.Join(all, " "), used(all, params), tokens}
	for _, name := range names {
		r.all[name] = append(r.all[name], d)
	}
}

// declared returns the names that a declaration gives to the rest of the program.
func declared(declaration []Token) (names []string, isFunction bool) {
	tokens := Words(withoutAttributes(declaration))
	var depth int
	var inValue, isEnum bool
	for i, t := range tokens[:max(0, len(tokens)-1)] {
		next := tokens[i+1]
		depth += Nesting(t)
		switch {
		case depth == 1 && isEnum && (t == "{" || t == ","):
			names = append(names, next)
		case depth > 0:
		case t == "=" || t == ",":
			inValue = t == "="
		case inValue:
		case t == "struct" || t == "union" || t == "enum":
			isEnum = t == "enum"
		case slices.Contains([]string{"(", "[", "{", "=", ",", ";"}, next):
			names = append(names, t)
			isFunction = isFunction || next == "("
			isEnum = isEnum && !isFunction
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !Token{Text: name}.IsName() }), isFunction
}

func withoutAttributes(tokens []Token) (rest []Token) {
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Text == "__attribute__" && textAt(tokens, i+1) == "(" {
			_, length := Split(tokens[i+1:])
			i += length
		} else {
			rest = append(rest, tokens[i])
		}
	}
	return rest
}

// used returns a declaration's tokens, less the names that are its own: a macro's parameters,
// the members of structs, and the variables and arguments of built-in types.
func used(tokens, params []string) (uses []string) {
	own := slices.Clone(params)
	var previous string
	for i, t := range tokens {
		switch {
		case t == "*" || t == "restrict":
			continue
		case previous == "." || previous == "->":
		case i+1 < len(tokens) && slices.Contains([]string{"[", "=", ",", ";", ")"}, tokens[i+1]) && numberType.MatchString(previous):
			own = append(own, t)
		case !slices.Contains(own, t):
			uses = append(uses, t)
		}
		previous = t
	}
	return uses
}
