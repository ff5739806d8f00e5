package ctext

import (
	"slices"
	"strconv"
	"strings"
)

// Macro is a #define.
type Macro struct {
	Name string
	Body []Token

	function bool // It has a list of parameters, which may be empty.
	variadic bool // Its last parameter takes all the remaining arguments.
	params   []string
}

// ReadMacro reads the tokens of a #define, which must not be empty.
func ReadMacro(tokens []Token) *Macro {
	m := &Macro{Name: tokens[0].Text, Body: tokens[1:]}
	if len(m.Body) == 0 || m.Body[0].Text != "(" || m.Body[0].spaced {
		return m
	}
	params, length := Split(m.Body)
	m.function, m.Body = true, m.Body[length:]
	for _, param := range params {
		if len(param) == 0 {
			continue
		}
		m.variadic = param[len(param)-1].Text == "..."
		m.params = append(m.params, strings.Replace(param[0].Text, "...", "__VA_ARGS__", 1))
	}
	return m
}

// Macros are the macros in force, by name.
type Macros map[string]*Macro

// Expand replaces the macros in tokens, as C's preprocessor does.
func (all Macros) Expand(tokens []Token) (expanded []Token) {
	// What is left to read is kept in reverse, so that an expansion can be put in front of it.
	left := slices.Clone(tokens)
	slices.Reverse(left)
	for len(left) > 0 {
		t := left[len(left)-1]
		left = left[:len(left)-1]
		if t.Text == "__LINE__" {
			t.Text = strconv.Itoa(t.Line + 1)
		}
		m := all[t.Text]
		if m == nil || slices.Contains(t.hidden, m.Name) {
			expanded = append(expanded, t)
			continue
		}
		var args [][]Token
		hidden := t.hidden
		if m.function {
			var closing Token
			args, closing, left = m.takeArguments(left)
			if args == nil {
				expanded = append(expanded, t)
				continue
			}
			hidden = slices.DeleteFunc(slices.Clone(hidden), func(name string) bool { return !slices.Contains(closing.hidden, name) })
		}
		for i, made := range slices.Backward(all.substitute(m, args)) {
			made.Line, made.hidden = t.Line, slices.Concat(made.hidden, hidden, []string{m.Name})
			if i == 0 {
				made.spaced = t.spaced
			}
			left = append(left, made)
		}
	}
	return expanded
}

// takeArguments takes a list in parentheses off the end of reversed tokens. Only parentheses hide a
// comma from a macro. The arguments are nil if no whole list is there.
func (m *Macro) takeArguments(left []Token) (args [][]Token, closing Token, rest []Token) {
	if len(left) == 0 || left[len(left)-1].Text != "(" {
		return nil, closing, left
	}
	args = [][]Token{nil}
	depth := 0
	for i, t := range slices.Backward(left[:len(left)-1]) {
		takesTheRest := m.variadic && len(args) == len(m.params)
		switch {
		case t.Text == ")" && depth == 0:
			return args, t, left[:i]
		case t.Text == "," && depth == 0 && !takesTheRest:
			args = append(args, nil)
			continue
		case t.Text == "(", t.Text == ")":
			depth += Nesting(t.Text)
		}
		args[len(args)-1] = append(args[len(args)-1], t)
	}
	return nil, closing, left
}

// substitute returns a macro's body with the arguments in place, and with # and ## carried out.
func (all Macros) substitute(m *Macro, args [][]Token) (tokens []Token) {
	is := func(i int, text string) bool { return i >= 0 && i < len(m.Body) && m.Body[i].Text == text }
	joinable := false // The operand before a ## was not empty.
	for i, t := range m.Body {
		if t.Text == "##" || t.Text == "#" && m.function {
			continue
		}
		with := []Token{t}
		if p := slices.Index(m.params, t.Text); p >= 0 {
			with = nil
			if p < len(args) {
				with = slices.Clone(args[p])
			}
			switch {
			case is(i-1, "#"):
				with = []Token{{Text: strconv.Quote(Spell(with))}}
			case !is(i-1, "##") && !is(i+1, "##"):
				with = all.Expand(with)
			}
			if len(with) > 0 {
				with[0].spaced = t.spaced
			}
		}
		switch {
		case !is(i-1, "##") || !joinable:
			joinable = len(with) > 0
		case is(i-2, ",") && len(with) == 0: // As in GNU C, the comma goes with an empty __VA_ARGS__.
			tokens = tokens[:len(tokens)-1]
		case !is(i-2, ",") && len(with) > 0:
			last := &tokens[len(tokens)-1]
			last.Text, last.hidden = last.Text+with[0].Text, nil
			with = with[1:]
		}
		tokens = append(tokens, with...)
	}
	return tokens
}

// OpensBranch reports whether the line starts a branch of a condition, as #if and #else do.
func (l Line) OpensBranch() bool {
	return strings.HasPrefix(l.Directive, "if") || strings.HasPrefix(l.Directive, "el")
}

// Preprocess returns the code that a compiler would see. The conditions may depend on the driver's own
// macros, so the caller says which branches are taken. A directive that the compiler still needs,
// such as a #pragma, becomes one token that is a line of its own.
func Preprocess(lines []Line, taken func(branch Line) bool) (code []Token) {
	macros := Macros{}
	pushed := map[string][]*Macro{} // These are the stacks of #pragma push_macro.
	var pending []Token             // These have yet to be expanded, with the macros now in force.
	var outside []bool              // For each open condition, it says whether the text around it counts.
	counts := true
	for _, line := range lines {
		switch {
		case line.OpensBranch():
			if strings.HasPrefix(line.Directive, "if") {
				outside = append(outside, counts)
			}
			counts = taken(line)
		case line.Directive == "endif" && len(outside) > 0:
			counts, outside = outside[len(outside)-1], outside[:len(outside)-1]
		case !counts:
		case line.Directive == "":
			pending = append(pending, line.Tokens...)
		case len(line.Tokens) == 0:
		case line.Directive == "define", line.Directive == "undef":
			code, pending = append(code, macros.Expand(pending)...), nil
			delete(macros, line.Tokens[0].Text)
			if line.Directive == "define" {
				macros[line.Tokens[0].Text] = ReadMacro(line.Tokens)
			}
		case line.Directive == "pragma" && len(line.Tokens) == 4 && strings.HasSuffix(line.Tokens[0].Text, "_macro"):
			code, pending = append(code, macros.Expand(pending)...), nil
			name := strings.Trim(line.Tokens[2].Text, `"`)
			if stack := pushed[name]; line.Tokens[0].Text == "push_macro" {
				pushed[name] = append(stack, macros[name])
			} else if len(stack) > 0 {
				macros[name], pushed[name] = stack[len(stack)-1], stack[:len(stack)-1]
			}
		case line.Directive == "pragma", line.Directive == "include":
			// The count of a #pragma unroll may be a macro.
			text := "\n#" + line.Directive + " " + Spell(macros.Expand(line.Tokens)) + "\n"
			pending = append(pending, Token{Text: text, Line: line.First})
		}
	}
	return append(code, macros.Expand(pending)...)
}
