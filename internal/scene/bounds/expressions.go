package bounds

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	assignment = regexp.MustCompile(`^([-+*/%&|^]|<<|>>)?=$`)
	vectorCall = regexp.MustCompile(`^v(load|store)(a?)(?:_half)?(\d*)(?:_rt[eznp])?$`)
	atomicCall = regexp.MustCompile(`^atom(?:ic)?_(?:fetch_)?(add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor|load|store|exchange|compare_exchange)`)
	// resultCall functions return a second result through their last argument.
	resultCall = regexp.MustCompile(`^(sincos|fract|modf|frexp|remquo|lgamma_r)$`)
)

// operand is what is known of an expression.
type operand struct {
	root  string    // If it is a pointer, it was probably worked out from this variable.
	chain []*access // These accesses lead to the object that it stands for.
}

// expression reads items with commas between them.
func (s *scanner) expression() operand {
	result := s.item()
	for s.is(",") {
		s.at++
		result = s.item()
	}
	return result
}

// item reads operands and the operators between them, up to a comma, a semicolon or a closing bracket.
func (s *scanner) item() operand {
	ends := func() bool { return s.done() || s.is(",", ";", ")", "]", "}") }
	if ends() {
		return operand{}
	}
	result := s.unary()
	for last := result; !ends(); {
		if assignment.MatchString(s.text(s.at)) {
			last.written()
		}
		result.chain = nil
		if !s.is("+", "-") {
			result.root = ""
		}
		s.at++
		if !ends() {
			last = s.unary()
		}
	}
	return result
}

// written notes that the object is assigned to.
func (o operand) written() {
	for _, a := range o.chain {
		a.writes = true
	}
}

// unary reads an operand with its prefixes and suffixes.
func (s *scanner) unary() operand {
	switch {
	case s.is("(") && s.isType(s.at+1):
		s.skip()
		return operand{root: s.unary().root}
	case s.is("*"):
		s.at++
		first := s.at
		root := s.unary().root
		return operand{chain: []*access{s.note(&access{form: pointer, span: span{first, s.at}, root: root})}}
	case s.is("&"):
		// An address is no access. What the program does with it is checked where it does it.
		s.at++
		object := s.unary()
		s.forget(func(a *access) bool { return slices.Contains(object.chain, a) })
		if object.chain == nil {
			return operand{}
		}
		return operand{root: object.chain[len(object.chain)-1].root}
	case s.is("++", "--"):
		s.at++
		object := s.unary()
		object.written()
		return operand{root: object.root}
	case s.is("sizeof", "vec_step", "__alignof__", "_Alignof"):
		s.at++
		if s.is("(") && s.isType(s.at+1) {
			s.skip()
			return operand{}
		}
		first := s.at
		s.unary()
		s.forget(func(a *access) bool { return a.span.first >= first })
		return operand{}
	case s.is("+", "-", "!", "~"):
		s.at++
		s.unary()
		return operand{}
	}
	first := s.at
	return s.suffixes(first, s.primary())
}

func (s *scanner) primary() (result operand) {
	switch {
	case s.is("(") && s.text(s.at+1) == "{": // This is a statement expression of GNU C.
		s.at++
		s.block()
	case s.is("("):
		s.at++
		result = s.expression()
	case s.is("{"):
		s.at++
		s.expression()
	case s.is("."), s.is("["): // A designator starts with one of these, and suffixes reads it.
		for !s.done() && !s.is("=") {
			s.skip()
		}
		return result
	case unevaluated.MatchString(s.text(s.at)):
		s.at++
		s.skip()
		return result
	case s.isName(s.at):
		result.root = s.text(s.at)
	case strings.HasPrefix(s.text(s.at), `"`):
		for strings.HasPrefix(s.text(s.at+1), `"`) {
			s.at++
		}
	}
	s.at++
	return result
}

// suffixes reads the subscripts, members and arguments that follow the operand at first.
func (s *scanner) suffixes(first int, o operand) operand {
	for {
		switch {
		case s.is("["):
			// A struct may end in an array that stands for all the rest of its buffer.
			isMember := s.text(s.at-2) == "." || s.text(s.at-2) == "->"
			bracket := s.at
			s.at++
			s.expression()
			s.at++
			subscript := access{form: index, span: span{first, s.at}, middle: bracket, root: o.root}
			if !isMember {
				inArray := subscript
				o.chain = append(o.chain, s.note(&inArray))
			}
			subscript.form = element
			o = operand{chain: append(o.chain, s.note(&subscript))}
		case s.is("->"):
			o = operand{chain: append(o.chain, s.note(&access{form: pointer, span: span{first, s.at}, root: o.root}))}
			s.at += 2
		case s.is("."):
			o.root = ""
			s.at += 2
		case s.is("++", "--"):
			o.written()
			o.chain = nil
			s.at++
		case s.is("("):
			s.call()
			o = operand{}
		default:
			return o
		}
	}
}

// call reads the arguments of a function. The built-in ones that go through a pointer are accesses.
func (s *scanner) call() {
	name, open := s.text(s.at-1), s.at
	var args []access
	for !s.done() && s.is("(", ",") {
		s.at++
		first := s.at
		root := s.item().root
		args = append(args, access{form: pointer, span: span{first, s.at}, root: root, writes: true})
	}
	s.current.calls = append(s.current.calls, call{name, span{open + 1, s.at}})
	s.at++
	if slices.ContainsFunc(s.functions, func(f *function) bool { return f.name == name }) {
		return
	}
	last := &args[len(args)-1]
	if match := atomicCall.FindStringSubmatch(name); match != nil {
		args[0].writes = match[1] != "load"
		s.note(&args[0])
	} else if resultCall.MatchString(name) {
		s.note(last)
	} else if match := vectorCall.FindStringSubmatch(name); match != nil && len(args) >= 2 {
		count, _ := strconv.Atoi(match[3]) // Without digits, it is one scalar.
		last.form, last.writes = vector, match[1] == "store"
		last.middle, last.span.first = last.span.first-1, args[len(args)-2].span.first
		last.count, last.stride = max(count, 1), max(count, 1)
		if match[2] == "a" && count == 3 {
			last.stride = 4
		}
		s.note(last)
	}
}

func (s *scanner) note(a *access) *access {
	s.current.accesses = append(s.current.accesses, a)
	return a
}

func (s *scanner) forget(which func(*access) bool) {
	s.current.accesses = slices.DeleteFunc(s.current.accesses, which)
}
