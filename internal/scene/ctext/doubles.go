package ctext

import (
	"maps"
	"regexp"
	"slices"
)

// From reports whether the token is part of what a macro has expanded to.
func (t Token) From(macro string) bool { return slices.Contains(t.hidden, macro) }

var (
	doubleType       = regexp.MustCompile(`^double(2|3|4|8|16)?$`)
	doubleConversion = regexp.MustCompile(`^(convert|as)_double(2|3|4|8|16)?(_rt[ezpn])?$`)
	qualifier        = regexp.MustCompile(`^_*(const|volatile|restrict|global|local|constant|private|static|inline)_*$`)
)

// WithDoubles reports, for each token of preprocessed code, whether its statement has a double in it:
// that type, or a variable, a function or a struct that is declared with it. The head of a loop or
// an if is a statement of its own.
func WithDoubles(code []Token) []bool {
	found := make([]bool, len(code))
	r := doubleReader{outer: doubleNames{}, inner: doubleNames{}}
	for start := 0; start < len(code); {
		length, opensBlock := statementLength(code[start:])
		if r.read(words(code[start:][:length]), opensBlock) {
			copy(found[start:], slices.Repeat([]bool{true}, length))
		}
		start += length
	}
	return found
}

func words(tokens []Token) []string {
	texts := make([]string, len(tokens))
	for i, t := range tokens {
		texts[i] = t.Text
	}
	return withoutAttributes(texts)
}

// statementLength counts the tokens of the first statement, which may end with the brace that opens a
// block. Other braces, of a struct or an initial value, are part of a statement.
func statementLength(code []Token) (length int, opensBlock bool) {
	depth, isHead := 0, false
	for i, t := range code {
		if depth == 0 && t.Text == "{" && isBlockAfter(words(code[:i])) {
			return i + 1, true
		}
		isHead = isHead || depth == 0 && slices.Contains([]string{"if", "for", "while", "switch"}, t.Text)
		depth += Nesting(t.Text)
		if depth < 0 || depth == 0 && (t.Text == ";" || isHead && t.Text == ")") {
			return i + 1, false
		}
	}
	return len(code), false
}

func isBlockAfter(before []string) bool {
	lastTwo := before[max(0, len(before)-2):]
	isType := slices.ContainsFunc(lastTwo, func(w string) bool { return w == "struct" || w == "union" || w == "enum" })
	return !isType && !slices.Contains(before, "=") && !slices.Contains(before, "return")
}

// doubleNames are names that are declared with doubles.
type doubleNames map[string]nameKind

type nameKind int

const (
	valueName nameKind = iota + 1
	typeName
)

type doubleReader struct {
	outer, inner doubleNames // The inner ones are those of the present function.
	blocks       int
}

func (r *doubleReader) kind(word string) nameKind {
	switch {
	case doubleType.MatchString(word):
		return typeName
	case doubleConversion.MatchString(word):
		return valueName
	}
	return max(r.inner[word], r.outer[word])
}

// read takes the next statement, and reports whether it has a double in it.
func (r *doubleReader) read(statement []string, opensBlock bool) (hasDouble bool) {
	declared, nested := r.declarations(statement)
	for i, word := range statement {
		isMember := i > 0 && (statement[i-1] == "." || statement[i-1] == "->")
		hasDouble = hasDouble || !isMember && r.kind(word) != 0
	}
	switch {
	case r.blocks > 0:
		maps.Copy(r.inner, declared)
		maps.Copy(r.inner, nested)
	default:
		maps.Copy(r.outer, declared)
		r.inner = nested
		open := slices.Index(statement, "(")
		if hasDouble && open > 0 && !slices.Contains(statement[:open], "=") && r.kind(statement[open-1]) == 0 {
			r.outer[statement[open-1]] = valueName // This function takes a double.
		} else if open > 0 && declared[statement[open-1]] != 0 {
			r.inner["return"] = valueName
		}
	}
	switch {
	case opensBlock:
		r.blocks++
	case slices.Index(statement, "}") == len(statement)-1:
		r.blocks = max(0, r.blocks-1)
	}
	if r.blocks == 0 {
		clear(r.inner)
	}
	return hasDouble
}

// declarations returns the names that a statement declares with doubles: those outside any brackets,
// and those inside, such as a function's parameters.
func (r *doubleReader) declarations(statement []string) (declared, nested doubleNames) {
	declared, nested = doubleNames{}, doubleNames{}
	kind := valueName
	if slices.Contains(statement, "typedef") {
		kind = typeName
	}
	body := slices.Index(statement, "{")
	isStruct := body > 0 && (slices.Contains(statement[max(0, body-2):body], "struct") || slices.Contains(statement[max(0, body-2):body], "union"))
	depth, holdsDouble := 0, false
	for i, word := range statement {
		depth += Nesting(word)
		isType := r.kind(word) == typeName
		if isStruct && depth > 0 {
			holdsDouble = holdsDouble || isType
			continue
		}
		if word == "}" && holdsDouble {
			isType = true
			if tag := statement[body-1]; tag != "struct" && tag != "union" {
				declared[tag] = typeName
			}
		}
		if !isType {
			continue
		}
		for _, name := range declarators(statement[i+1:]) {
			if depth == 0 {
				declared[name] = kind
			} else {
				nested[name] = valueName
			}
		}
	}
	return declared, nested
}

// declarators returns the names in a list such as "*a, b[2] = {1, 2}, (*c)[3]", which follows a type.
// The list ends where the brackets around it do, or with the type of another parameter.
func declarators(list []string) (names []string) {
	depth, expectsName := 0, true
	for i, word := range list {
		next := ""
		if i+1 < len(list) {
			next = list[i+1]
		}
		depth += Nesting(word)
		switch {
		case depth < 0 || word == ";":
			return names
		case depth == 0 && word == ",":
			expectsName = true
		case !expectsName || word == "*" || word == "(" || qualifier.MatchString(word):
		case !(Token{Text: word}).IsName() || next == "*" || (Token{Text: next}).IsName():
			return names
		default:
			names = append(names, word)
			expectsName = false
		}
	}
	return names
}
