package ctext

import (
	"slices"
	"strings"
)

// Function is a function's definition.
type Function struct {
	Head   []string // These are the tokens before its name, without attributes.
	Params []Param
	Body   []Token
}

// Param is one parameter of a function.
type Param struct {
	// Name is empty if the parameter is not a type and a name, as where a macro stands for both.
	Name string
	// Type has the tokens before the name.
	Type []string
}

// Has reports whether the parameter's type has a keyword, in either of its spellings.
func (p Param) Has(keyword string) bool {
	return slices.Contains(p.Type, keyword) || slices.Contains(p.Type, "__"+keyword)
}

// PointsToConst reports whether the parameter is a pointer through which nothing can be written.
func (p Param) PointsToConst() bool {
	star := slices.Index(p.Type, "*")
	return star >= 0 && (slices.Contains(p.Type[:star], "const") || p.Has("constant"))
}

// Element is the parameter's type without its qualifiers and its star.
func (p Param) Element() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(p.Type), func(word string) bool {
		return slices.Contains([]string{"*", "const", "volatile", "restrict", "private", "global", "constant"}, strings.TrimPrefix(word, "__"))
	}), " ")
}

// Functions returns the definitions of the function with that name. There may be several, under conditions.
func (all Declarations) Functions(name string) (found []Function) {
	for _, d := range all[name] {
		tokens := withoutAttributes(d.code)
		open := slices.IndexFunc(tokens, func(t Token) bool { return t.Text == "(" })
		if open < 1 || tokens[open-1].Text != name {
			continue
		}
		items, length := Split(tokens[open:])
		if textAt(tokens, open+length) != "{" {
			continue
		}
		f := Function{Head: Words(tokens[:open-1]), Body: tokens[open+length:]}
		for _, item := range items {
			if len(item) > 0 && Spell(item) != "void" {
				f.Params = append(f.Params, readParam(item))
			}
		}
		found = append(found, f)
	}
	return found
}

// FunctionNames lists the functions that are defined, in order.
func (all Declarations) FunctionNames() (names []string) {
	for name := range all {
		if all.Functions(name) != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Macros returns the macros by name. Of several with one name, it has the last.
func (all Declarations) Macros() Macros {
	macros := Macros{}
	for name, declarations := range all {
		for _, d := range declarations {
			if d.code[0].Text == "#define" {
				macros[name] = ReadMacro(d.code[1:])
			}
		}
	}
	return macros
}

func readParam(tokens []Token) Param {
	last := len(tokens) - 1
	if last == 0 || slices.ContainsFunc(tokens, func(t Token) bool { return !t.IsName() && t.Text != "*" }) || !tokens[last].IsName() {
		return Param{Type: Words(tokens)}
	}
	return Param{Name: tokens[last].Text, Type: Words(tokens[:last])}
}
