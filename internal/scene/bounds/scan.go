package bounds

import (
	"regexp"
	"slices"
	"strings"

	"tandem/internal/scene/ctext"
)

// span is a run of tokens, from first up to but not including end.
type span struct{ first, end int }

// form is the way in which an access is written.
type form int

const (
	element form = iota // This is p[i], checked against the buffer.
	index               // This is the same, checked against the length of p if that is an array.
	pointer             // This is the p of *p, of p->member, or of an atomic function.
	vector              // These are the offset and the pointer of a vload or a vstore.
	local               // This is no access, but the name in the declaration of an array in local memory.
)

// access is a place where the code reads or writes through a pointer.
type access struct {
	form   form
	span   span
	middle int    // This is the [ of a subscript, the comma between an offset and a pointer, or the semicolon of a declaration.
	root   string // If the pointer is worked out from a variable, this names it.
	writes bool

	// A vload or a vstore reaches so many scalars, and its offset counts in so many.
	count, stride int
}

// function is the definition of one, or a declaration.
type function struct {
	name     string
	params   span // This is inside the parentheses.
	body     int  // This is its {, or 0 in a declaration.
	accesses []*access
	calls    []call
}

type call struct {
	name string
	args span // This is inside the parentheses, which follow the name.
}

// scanner finds the functions of preprocessed OpenCL C, and what they access. It needs to tell only
// declarations from expressions, and operands from operators. It takes for granted that the code compiles.
type scanner struct {
	tokens    []ctext.Token
	at        int
	typedefs  map[string]bool
	functions []*function
	current   *function
}

var (
	builtinType = regexp.MustCompile(`^((u?(char|short|int|long)|half|float|double)(2|3|4|8|16)?|bool|void|(un)?signed|struct|union|enum|_Bool` +
		`|(size|ptrdiff|u?intptr|event|sampler|image[123]d\w*)_t|cl_mem_fence_flags|atomic_(u?int|u?long|float|double|flag)|memory_(order|scope)` +
		`|(__)?(global|local|constant|private|generic|read_only|write_only|read_write)|const|volatile|static|register|extern|typedef` +
		`|__attribute__|(__)?typeof(__)?|__auto_type)$`)
	// unevaluated words take a list in parentheses that is not an expression, or is never worked out.
	unevaluated = regexp.MustCompile(`^(__attribute__|(__)?typeof(__)?|_Alignas|__builtin_(types_compatible_p|offsetof|astype)|_Pragma|_Static_assert)$`)
	assembly    = regexp.MustCompile(`^_*asm_*$`)
)

func (s *scanner) text(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].Text
}

func (s *scanner) is(texts ...string) bool { return slices.Contains(texts, s.text(s.at)) }

func (s *scanner) isName(i int) bool { return i >= 0 && i < len(s.tokens) && s.tokens[i].IsName() }

func (s *scanner) done() bool { return s.at >= len(s.tokens) }

func (s *scanner) isType(i int) bool {
	return s.typedefs[s.text(i)] || builtinType.MatchString(s.text(i))
}

// skip passes one token, or a whole list in brackets.
func (s *scanner) skip() {
	if !s.is("(", "[", "{") {
		s.at++
		return
	}
	_, length := ctext.Split(s.tokens[s.at:])
	s.at += max(length, 1)
}

func scan(tokens []ctext.Token) []*function {
	s := &scanner{tokens: tokens, typedefs: map[string]bool{}}
	for !s.done() {
		s.topLevel()
	}
	return s.functions
}

// topLevel reads one declaration or definition outside any function.
func (s *scanner) topLevel() {
	var found *function
	for !s.done() && !s.is(";") {
		switch {
		case s.is("typedef"):
			s.typedef()
			return
		case s.is("="):
			for !s.done() && !s.is(";") {
				s.skip()
			}
		case s.is("(") && s.isName(s.at-1) && !unevaluated.MatchString(s.text(s.at-1)) && !s.isType(s.at-1):
			found = &function{name: s.text(s.at - 1), params: span{first: s.at + 1}}
			s.skip()
			found.params.end = s.at - 1
			s.functions = append(s.functions, found)
		case s.is("{") && found != nil:
			found.body, s.current = s.at, found
			s.block()
			return
		default:
			s.skip()
		}
	}
	s.at++
}

// typedef notes the names that a typedef declares. Each is the last name before a comma or the semicolon.
func (s *scanner) typedef() {
	name := ""
	for ; !s.done(); s.skip() {
		switch {
		case s.is(",", ";"):
			s.typedefs[name] = true
			if s.is(";") {
				s.at++
				return
			}
		case s.is("(") && s.text(s.at+1) == "*" && s.isName(s.at+2):
			name = s.text(s.at + 2)
		case s.isName(s.at) && !unevaluated.MatchString(s.text(s.at)):
			name = s.text(s.at)
		}
	}
}

// block reads statements, from a { to its }.
func (s *scanner) block() {
	s.at++
	for !s.done() && !s.is("}") {
		s.statement()
	}
	s.at++
}

// statement reads a simple statement, or the head of one that controls another.
func (s *scanner) statement() {
	switch {
	case s.is("{"):
		s.block()
	case s.is("for"):
		s.at += 2
		for !s.done() && !s.is(")") {
			s.statement()
		}
		s.at++
	case s.is("if", "while", "switch"):
		s.at += 2
		s.expression()
		s.at++
	case s.is(";", "else", "do", "return"), strings.HasPrefix(s.text(s.at), "\n#"):
		s.at++
	case s.is("__attribute__", "_Pragma"):
		s.at++
		s.skip()
	case s.is("case", "default"), s.isName(s.at) && s.text(s.at+1) == ":":
		s.skipPast(":")
	case s.is("goto"), assembly.MatchString(s.text(s.at)):
		s.skipPast(";")
	case s.is("typedef"):
		s.typedef()
	case s.isType(s.at) && !assignment.MatchString(s.text(s.at+1)), s.isName(s.at) && s.isName(s.at+1):
		s.declaration()
	default:
		start := s.at
		s.expression()
		s.at = max(s.at, start+1)
	}
}

func (s *scanner) skipPast(text string) {
	for !s.done() && !s.is(text) {
		s.skip()
	}
	s.at++
}

// declaration reads the expressions that give variables their first values, and notes arrays in local memory.
func (s *scanner) declaration() {
	var arrays []*access
	isLocal := false
	for !s.done() && !s.is(";") {
		isLocal = isLocal && !s.is("*") || s.is("local", "__local")
		if isLocal && s.isName(s.at) && s.text(s.at+1) == "[" {
			arrays = append(arrays, s.note(&access{form: local, span: span{s.at, s.at + 1}}))
		}
		if s.is("=") {
			s.at++
			s.item()
		} else {
			s.skip()
		}
	}
	for _, a := range arrays {
		a.middle = s.at
	}
	s.at++
}
