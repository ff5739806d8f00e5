package stencil

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/ctext"
)

// pointerCheck follows the pointers to a function's fields through all that it calls. A compiler accepts
// a subscript of one, and at() of any other pointer, and both would read what is no neighbour.
type pointerCheck struct {
	*Function
	program ctext.Declarations
	macros  ctext.Macros
	errs    *fault.List
	visited map[string]bool
}

func (f *Function) checkPointers(definition ctext.Function, program ctext.Declarations, errs *fault.List) {
	c := pointerCheck{f, program, program.Macros(), errs, map[string]bool{}}
	var fields []string
	for _, field := range f.Fields {
		if field.param.Has("*") {
			fields = append(fields, field.param.Name)
		}
	}
	c.check(f.Name, definition, fields)
}

// check reads one function, in which these names point to fields.
func (c pointerCheck) check(name string, definition ctext.Function, fields []string) {
	code := c.macros.Expand(definition.Body)
	words := ctext.Words(code)
	for i := 1; i+1 < len(words); i++ {
		word, before, after := words[i], words[i-1], words[i+1]
		switch {
		case before == "." || before == "->":
		case after == "(":
			args, _ := ctext.Split(code[i+1:])
			c.checkCall(name, word, args, fields)
		case before == "*" && after == "=" && isField(untilSeparator(code[i+2:]), fields):
			fields = append(fields, word)
		case slices.Contains(fields, word) && moves(words, i):
			c.errs.Inputf(c.Pos, "%s indexes its field %s, which points at one cell", name, word).
				Try(`The cell is *%s, and a neighbour is at(%[1]s, %s), from #include "tandem/stencil.h".`, word, []string{"1", "1, 0", "1, 0, 0"}[len(c.Grid().Size)-1])
			return
		}
	}
}

var fraction = regexp.MustCompile(`^[-+]? ?\d*\.\d*[1-9]\d*[fF]?$`)

func (c pointerCheck) checkCall(caller, callee string, args [][]ctext.Token, fields []string) {
	if callee == "at" && len(args) > 1 && c.isHeadersAt() {
		if !isField(args[0], fields) {
			c.errs.Inputf(c.Pos, "%s gives at() %s, which is not a field's own pointer", caller, ctext.Spell(args[0])).
				Try("Declare the field as a pointer, as in const float *u, and pass that name, also to a helper. For a component, write at(u, ...).x.")
		}
		if i := slices.IndexFunc(args[1:], func(arg []ctext.Token) bool { return fraction.MatchString(ctext.Spell(arg)) }); i >= 0 {
			c.errs.Inputf(c.Pos, "%s gives at() the offset %s, and offsets are whole cells", caller, ctext.Spell(args[1+i])).
				Try("On a staggered grid, a face has the index of a cell beside it, so its offsets are 0 and 1, or -1 and 0.")
		}
		return
	}
	for variant, definition := range c.program.Functions(callee) {
		var passed []string
		for i, param := range definition.Params {
			if i < len(args) && isField(args[i], fields) {
				passed = append(passed, param.Name)
			}
		}
		if key := fmt.Sprint(callee, variant, passed); !c.visited[key] {
			c.visited[key] = true
			c.check(callee, definition, passed)
		}
	}
}

// isHeadersAt reports whether at() is that of stencil.h, and not a function of the user's.
func (c pointerCheck) isHeadersAt() bool {
	return !slices.ContainsFunc(c.program.Functions("at"), func(f ctext.Function) bool { return !slices.Contains(f.Head, "STENCIL_OVERLOAD") })
}

// isField reports whether an expression is one of the names, or a choice between such.
func isField(expression []ctext.Token, fields []string) bool {
	if len(expression) > 2 && expression[0].Text == "(" {
		if items, length := ctext.Split(expression); length == len(expression) && len(items) == 1 {
			return isField(items[0], fields)
		}
	}
	words := ctext.Words(expression)
	if question, colon := slices.Index(words, "?"), slices.Index(words, ":"); question >= 0 && colon > question {
		return isField(expression[question+1:colon], fields) && isField(expression[colon+1:], fields)
	}
	return len(words) == 1 && slices.Contains(fields, words[0])
}

// untilSeparator returns the expression that tokens start with.
func untilSeparator(tokens []ctext.Token) []ctext.Token {
	depth := 0
	for i, t := range tokens {
		depth += ctext.Nesting(t.Text)
		if depth < 0 || depth == 0 && (t.Text == "," || t.Text == ";") {
			return tokens[:i]
		}
	}
	return tokens
}

var numberType = regexp.MustCompile(`^(u?(char|short|int|long)|float|double)\d*$`)

// moves reports whether the pointer at a place in code gets a subscript other than 0, or is added to.
// It does not if the code also gives that name to a number.
func moves(code []string, at int) bool {
	for i := 1; i < at; i++ {
		if code[i] == code[at] && numberType.MatchString(code[i-1]) {
			return false
		}
	}
	next := at + 1
	for opened := at - 1; code[opened] == "(" && code[next] == ")" && next+1 < len(code); opened-- { // A macro puts its argument in brackets.
		if opened > 0 && (code[opened-1] == "*" && code[next+1] != "[" || (ctext.Token{Text: code[opened-1]}).IsName() && code[opened-1] != "return") {
			return false
		}
		next++
	}
	subscript := code[next] == "[" && strings.Join(code[next:min(next+3, len(code))], "") != "[0]"
	return subscript || code[at-1] != "*" && (code[next] == "+" || code[next] == "-")
}
