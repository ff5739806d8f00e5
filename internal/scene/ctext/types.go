package ctext

import (
	"regexp"
	"slices"
	"strings"
)

// reals is a set of floating-point types. Halves count as floats.
type reals int

const (
	floats reals = 1 << iota
	doubles
)

// ctype is as much of a C type as tells integers, floats and doubles apart. Its zero value is an integer.
type ctype struct {
	real     reals  // This is the type of a scalar, of a vector's components, or of a function's result.
	holds    reals  // These are the types of all its parts.
	pointers int    // An array counts as a pointer.
	members  []part // These are a struct's.
	params   []part // These are a function's.

	isFunction bool
	isType     bool // The name that has this type is that of a typedef or a tag.
}

// part is a name that a declaration gives a type.
type part struct {
	name string
	ctype
}

func (t ctype) isReal() bool { return t.real != 0 && t.pointers == 0 }

var (
	qualifier   = regexp.MustCompile(`^_*(const|volatile|restrict|global|local|constant|private|static|extern|inline|kernel|typedef|read_only|write_only|read_write)_*$`)
	builtinType = regexp.MustCompile(`^((u?(char|short|int|long)|half|float|double)(2|3|4|8|16)?|void|bool|(un)?signed|(size|ptrdiff|u?intptr|sampler|event|image[123]d\w*)_t)$`)
	// These match the built-in types, functions and constants of each type, and its literals.
	ofDoubles = regexp.MustCompile(`^((convert_|as_)?double(2|3|4|8|16)?(_rt[ezpn])?|DBL_(MAX|MIN|EPSILON))$`)
	ofFloats  = regexp.MustCompile(`^((convert_|as_)?(float|half)(2|3|4|8|16)?(_rt[ezpn])?|(native|half)_(cos|divide|exp|log|powr|recip|r?sqrt|sin|tan)\d*` +
		`|(read|write)_image[fh]|v(load|store)a?_half\w*|M_\w+_F|FLT_(MAX|MIN|EPSILON)|MAXFLOAT|HUGE_VALF|INFINITY|NAN|([\d.]+([eE][-+]?\d+)?|0[xX].*[pP].*)[fFhH])$`)
	// These functions compile only if an argument has as many bits as an int.
	takesFloats = regexp.MustCompile(`^(as_u?int|select)$`)
)

func isNumber(word string) bool {
	digits := strings.TrimPrefix(word, ".")
	return digits != "" && digits[0] >= '0' && digits[0] <= '9'
}

// scopes hold the names that are declared in the file, and then in each open block.
type scopes []map[string]ctype

// find returns the type of a word, which is an integer if nothing is known of it.
func (s scopes) find(word string) ctype {
	for _, scope := range slices.Backward(s) {
		if t, found := scope[word]; found {
			return t
		}
	}
	t := ctype{isType: builtinType.MatchString(word)}
	switch {
	case ofDoubles.MatchString(word):
		t.real = doubles
	case ofFloats.MatchString(word):
		t.real = floats
	case takesFloats.MatchString(word):
		t.holds = floats
	}
	return t
}

// startsType reports whether a word can only be part of a type.
func (s scopes) startsType(word string) bool {
	return qualifier.MatchString(word) || takesTag(word) || s.find(word).isType
}

func takesTag(word string) bool { return word == "struct" || word == "union" || word == "enum" }

// typesIn returns the floating-point types that tokens name, or whose variables, functions or structs they name.
func (s scopes) typesIn(tokens []Token) (found reals) {
	for i, token := range tokens {
		if before := textAt(tokens, i-1); before != "." && before != "->" {
			t := s.find(token.Text)
			found |= t.real | t.holds
		}
	}
	return found
}

// read takes the next statement, which has no attributes.
func (s *scopes) read(statement []Token, opensBlock bool) {
	if len(statement) == 1 && statement[0].Text == "}" && len(*s) > 1 {
		*s = (*s)[:len(*s)-1]
		return
	}
	// A #pragma is one token, which may come before any statement.
	statement = slices.DeleteFunc(slices.Clone(statement), func(t Token) bool { return t.Text[0] == '\n' })
	if loop := index(statement, "for"); loop >= 0 {
		statement = statement[min(loop+2, len(statement)):]
	}
	block := map[string]ctype{}
	for _, p := range s.declaration(cut(statement, ";")[0]) {
		p.isType = index(statement, "typedef") >= 0
		(*s)[len(*s)-1][p.name] = p.ctype
		if p.isFunction {
			block["return"] = ctype{real: p.real, pointers: p.pointers, members: p.members}
		}
		for _, param := range p.params {
			block[param.name] = param.ctype
		}
	}
	if opensBlock {
		*s = append(*s, block)
	}
}

// declaration returns what tokens such as "float *a, b[2] = {1, 2}" declare, which is nothing for other code.
func (s scopes) declaration(tokens []Token) (parts []part) {
	base, rest, found := s.specifier(tokens)
	if !found {
		return nil
	}
	for _, declarator := range cut(rest, ",") {
		parts = append(parts, s.declarator(base, cut(declarator, "=")[0]))
	}
	return parts
}

// specifier reads the type that tokens start with.
func (s scopes) specifier(tokens []Token) (t ctype, rest []Token, found bool) {
	for len(tokens) > 0 {
		word := tokens[0].Text
		switch {
		case qualifier.MatchString(word):
			tokens = tokens[1:]
		case takesTag(word):
			t, tokens = s.tagged(tokens[1:])
			found = true
		case builtinType.MatchString(word), !found && s.find(word).isType:
			t, tokens, found = s.find(word), tokens[1:], true
		default:
			return t, tokens, found
		}
	}
	return t, nil, found
}

// tagged reads the tag and the body of a struct, a union or an enum. Either may be absent.
func (s scopes) tagged(tokens []Token) (t ctype, rest []Token) {
	tag := ""
	if len(tokens) > 0 && tokens[0].IsName() {
		tag, tokens = tokens[0].Text, tokens[1:]
	}
	if textAt(tokens, 0) != "{" {
		return s.find(tag), tokens
	}
	body, rest := inside(tokens)
	for _, line := range cut(body, ";") {
		for _, member := range s.declaration(line) {
			t.members = append(t.members, member)
			t.holds |= member.real | member.holds
		}
	}
	if tag != "" {
		t.isType = true
		s[len(s)-1][tag] = t
	}
	return t, rest
}

// declarator reads tokens such as "*a", "(*b)[3]" or "f(float x)", which follow a type.
func (s scopes) declarator(base ctype, tokens []Token) part {
	p := part{ctype: base}
	p.isType = false
	for len(tokens) > 0 {
		t, rest := tokens[0], tokens[1:]
		switch {
		case t.Text == "*":
			p.pointers++
		case t.Text == "[":
			p.pointers++
			_, rest = inside(tokens)
		case t.Text == "(" && p.name != "":
			list, _ := inside(tokens)
			p.isFunction = true
			for _, item := range cut(list, ",") {
				for _, param := range s.declaration(item) {
					p.params = append(p.params, param)
					p.holds |= param.real | param.holds
				}
			}
			return p
		case t.IsName() && !qualifier.MatchString(t.Text):
			p.name = t.Text
		}
		tokens = rest
	}
	return p
}
