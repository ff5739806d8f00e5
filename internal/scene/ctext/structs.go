package ctext

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Type is what the text says of a type. Only a compiler knows its size, and where its members lie.
type Type struct {
	Record   *Record // It is set for a struct or a union.
	Spelling string  // This names any other type without its typedefs, as in "unsigned int". It is empty for a pointer.
	Axes     int     // An array has one or more.
}

// Record is a struct or a union.
type Record struct {
	Members []Member
	Defined bool // Otherwise the text only mentions it.
}

// Member is a member of a record. Those of an anonymous member count as the record's own, as in C.
type Member struct {
	Name string
	Type
	InUnion bool
}

// Types holds the types that a program names outside its functions: those of its typedefs, and
// those with a tag, as "struct Node".
type Types map[string]Type

// ReadTypes reads preprocessed code.
func ReadTypes(code []Token) Types {
	all := Types{}
	code = withoutPragmas(withoutAttributes(code))
	for start, i := 0, 0; i < len(code); i++ {
		switch t := code[i].Text; {
		case t == ";":
			all.readDeclaration(code[start:i])
			start = i + 1
		case Nesting(t) > 0:
			isFunctionBody := t == "{" && textAt(code, i-1) == ")"
			_, length := Split(code[i:])
			i += max(length-1, 0)
			if isFunctionBody {
				start = i + 1
			}
		}
	}
	return all
}

func withoutPragmas(tokens []Token) (rest []Token) {
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Text == "_Pragma" {
			_, length := Split(tokens[i+1:])
			i += length
		} else if !strings.HasPrefix(tokens[i].Text, "\n") { // Preprocess makes such a token of a directive.
			rest = append(rest, tokens[i])
		}
	}
	return rest
}

// Find looks a name up as that of a typedef, and then as a tag. It also returns how C writes the type.
func (all Types) Find(name string) (t Type, written string, found bool) {
	for _, written := range []string{name, "struct " + name, "union " + name} {
		if t, found := all[written]; found && (t.Record == nil || t.Record.Defined) {
			return t, written, true
		}
	}
	return t, "", false
}

// RecordNames lists the names by which Find gives a struct or a union.
func (all Types) RecordNames() (names []string) {
	for written := range maps.Keys(all) {
		name := written[strings.LastIndex(written, " ")+1:]
		if t, _, found := all.Find(name); found && t.Record != nil && t.Axes == 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (all Types) readDeclaration(tokens []Token) {
	base, declarators := all.readSpecifier(tokens)
	if index(tokens, "typedef") < 0 {
		return
	}
	for _, declarator := range cut(declarators, ",") {
		if m := readDeclarator(base, declarator); m.Name != "" {
			all[m.Name] = m.Type
		}
	}
}

var (
	// modifier matches the words of a declaration that do not change a type's layout.
	modifier = regexp.MustCompile(`^(__)?(const|volatile|restrict|global|local|constant|private|static|extern|typedef|extension__)$`)
	// integerWord matches the words of which several may make one type.
	integerWord = regexp.MustCompile(`^(unsigned|signed|char|short|int|long)$`)
)

// readSpecifier reads the type that a declaration starts with, and notes the tags that it defines.
func (all Types) readSpecifier(tokens []Token) (t Type, rest []Token) {
	var integerWords []string
	found := false
	for len(tokens) > 0 {
		switch word := tokens[0].Text; {
		case modifier.MatchString(word):
			tokens = tokens[1:]
		case takesTag(word):
			t, tokens = all.readTagged(tokens)
			found = true
		case integerWord.MatchString(word):
			integerWords = append(integerWords, word)
			t, tokens, found = Type{Spelling: spellInteger(integerWords)}, tokens[1:], true
		case !found && tokens[0].IsName():
			if t, found = all[word]; !found {
				t = Type{Spelling: word}
			}
			tokens, found = tokens[1:], true
		default:
			return t, tokens
		}
	}
	return t, nil
}

// spellInteger gives OpenCL's own name for a type such as "unsigned long int".
func spellInteger(words []string) string {
	name := "int"
	for _, size := range []string{"char", "short", "long"} {
		if slices.Contains(words, size) {
			name = size
		}
	}
	if slices.Contains(words, "unsigned") {
		return "u" + name
	}
	return name
}

// readTagged reads a struct, a union or an enum, from its keyword on. Its tag or its body may be absent.
func (all Types) readTagged(tokens []Token) (t Type, rest []Token) {
	keyword, rest := tokens[0].Text, tokens[1:]
	t = Type{Record: &Record{}}
	if keyword == "enum" {
		t = Type{Spelling: "int"}
	}
	if len(rest) > 0 && rest[0].IsName() {
		written := keyword + " " + rest[0].Text
		if _, mentioned := all[written]; !mentioned {
			all[written] = t
		}
		t, rest = all[written], rest[1:]
	}
	if textAt(rest, 0) != "{" {
		return t, rest
	}
	body, rest := inside(rest)
	if t.Record != nil {
		*t.Record = Record{Members: all.readMembers(body, keyword == "union"), Defined: true}
	}
	return t, rest
}

func (all Types) readMembers(body []Token, inUnion bool) (members []Member) {
	for _, line := range cut(body, ";") {
		base, declarators := all.readSpecifier(line)
		isAnonymous := base.Record != nil && len(declarators) == 0 && index(line, "{") > 0 && takesTag(line[index(line, "{")-1].Text)
		if isAnonymous {
			members = append(members, base.Record.Members...)
		}
		for _, declarator := range cut(declarators, ",") {
			if m := readDeclarator(base, declarator); m.Name != "" {
				members = append(members, m)
			}
		}
	}
	for i := range members {
		members[i].InUnion = members[i].InUnion || inUnion
	}
	return members
}

// readDeclarator reads tokens such as "a", "*b" or "c[2][3]", which follow a type.
func readDeclarator(base Type, tokens []Token) Member {
	m := Member{Type: base}
	isPointer := false
	for len(tokens) > 0 {
		t, rest := tokens[0], tokens[1:]
		switch {
		case t.Text == "*":
			isPointer = true
		case t.Text == "[":
			m.Axes++
			_, rest = inside(tokens)
		case t.IsName() && m.Name == "" && !modifier.MatchString(t.Text):
			m.Name = t.Text
		}
		tokens = rest
	}
	if isPointer {
		m.Type = Type{}
	}
	return m
}
