package ctext

import (
	"regexp"
	"slices"
	"strings"
)

// Division is a division of integers whose result is used as a floating-point number.
type Division struct {
	Dividend, Divisor []Token
	Marked            []*Token // These are the marked tokens that would make it real if they were floats.
	HasRemainder      bool     // The program also takes % of the same operands.
}

func operandsKey(left, right []Token) string {
	return strings.Join(Words(left), " ") + "\n" + strings.Join(Words(right), " ")
}

// value is what is known of an expression's result.
type value struct {
	ctype
	// For an integer, these are the marked tokens and their divisions that it is computed from by + - * / alone.
	marked    []*Token
	divisions []Division
}

// divisionReader follows the results of divisions through expressions.
type divisionReader struct {
	names      *scopes
	marked     func(*Token) bool
	found      []Division
	remainders map[string]bool

	tokens []Token // These are yet to be read, of the present expression.
}

func (r *divisionReader) read(statement []Token) {
	for i := range statement {
		if r.marked(&statement[i]) {
			r.list(statement)
			return
		}
	}
}

func (r *divisionReader) result() []Division {
	for i, d := range r.found {
		r.found[i].HasRemainder = r.remainders[operandsKey(d.Dividend, d.Divisor)]
	}
	return r.found
}

// convert notes that a value is converted to a type.
func (r *divisionReader) convert(v value, to ctype) value {
	if to.isReal() {
		r.found = append(r.found, v.divisions...)
	}
	return value{ctype: to}
}

// combine gives the result of arithmetic on two values.
func (r *divisionReader) combine(a, b value) value {
	switch {
	case a.pointers > 0:
		return value{ctype: a.ctype}
	case b.pointers > 0:
		return value{ctype: b.ctype}
	}
	both := value{marked: slices.Concat(a.marked, b.marked), divisions: slices.Concat(a.divisions, b.divisions)}
	if a.isReal() || b.isReal() {
		return r.convert(both, ctype{real: max(a.real, b.real)})
	}
	return both
}

// list reads all the expressions among tokens, and passes over whatever lies between them.
func (r *divisionReader) list(tokens []Token) (values []value) {
	outer := r.tokens
	for r.tokens = tokens; len(r.tokens) > 0; {
		before := len(r.tokens)
		v := r.expression(1)
		if len(r.tokens) == before {
			r.take()
		} else {
			values = append(values, v)
		}
	}
	r.tokens = outer
	return values
}

func (r *divisionReader) next() string { return textAt(r.tokens, 0) }

func (r *divisionReader) take() string {
	word := r.next()
	r.tokens = r.tokens[min(1, len(r.tokens)):]
	return word
}

// bracketed reads the brackets that come next.
func (r *divisionReader) bracketed() []value {
	var within []Token
	within, r.tokens = inside(r.tokens)
	return r.list(within)
}

var operatorsByPrecedence = [][]string{
	1: {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="},
	{"?"}, {"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
}

// expression reads operands, and the operators between them that have at least that precedence.
func (r *divisionReader) expression(least int) value {
	start := r.tokens
	v := r.operand()
	for {
		level := slices.IndexFunc(operatorsByPrecedence, func(all []string) bool { return slices.Contains(all, r.next()) })
		if level < least {
			return v
		}
		left := start[:len(start)-len(r.tokens)]
		operator := r.take()
		right := r.tokens
		switch {
		case level == 1:
			v = r.convert(r.assigned(v.ctype), v.ctype)
		case operator == "?":
			yes := r.expression(1)
			r.take()
			v = r.combine(yes, r.expression(level))
		default:
			other := r.expression(level + 1)
			v = r.binary(operator, v, other, Division{Dividend: left, Divisor: right[:len(right)-len(r.tokens)]})
		}
	}
}

func (r *divisionReader) binary(operator string, a, b value, operands Division) value {
	switch operator {
	case "+", "-", "*":
		return r.combine(a, b)
	case "/":
		v := r.combine(a, b)
		if len(v.marked) > 0 {
			operands.Marked = v.marked
			v.divisions = append(v.divisions, operands)
		}
		return v
	case "%":
		r.remainders[operandsKey(operands.Dividend, operands.Divisor)] = true
	case "==", "!=", "<", ">", "<=", ">=":
		r.combine(a, b)
	}
	return value{}
}

// assigned reads what is given to a variable of type t, which may be a list in braces.
func (r *divisionReader) assigned(t ctype) value {
	if r.next() != "{" {
		return r.expression(1)
	}
	items, length := Split(r.tokens)
	rest := r.tokens[max(1, length):]
	for i, item := range items {
		to := t
		to.pointers = max(0, t.pointers-1)
		if textAt(item, 0) == "." && textAt(item, 2) == "=" {
			to, item = t.member(item[1].Text), item[3:]
		} else if t.pointers == 0 && i < len(t.members) {
			to = t.members[i].ctype
		}
		r.tokens = item
		r.convert(r.assigned(to), to)
	}
	r.tokens = rest
	return value{}
}

// member returns the type of a struct's member, or of a vector's component.
func (t ctype) member(name string) ctype {
	if i := slices.IndexFunc(t.members, func(p part) bool { return p.name == name }); i >= 0 {
		return t.members[i].ctype
	}
	return ctype{real: t.real}
}

// operand reads a name, a number or brackets, with the operators before and after it.
func (r *divisionReader) operand() value {
	for r.names.startsType(r.next()) || r.next() == "else" || r.next() == "do" {
		r.take() // A declaration is read as an assignment to the name that it has declared.
	}
	switch word := r.next(); word {
	case "+", "-", "++", "--":
		r.take()
		return r.operand()
	case "!", "~", "sizeof":
		r.take()
		r.operand()
		return value{}
	case "*", "&":
		r.take()
		return indirect(r.operand(), word)
	case "return":
		r.take()
		return r.convert(r.expression(1), r.names.find(word))
	case "(":
		return r.suffixes(r.parentheses())
	}
	if len(r.tokens) == 0 || !r.tokens[0].IsName() && !isNumber(r.next()) {
		return value{}
	}
	token := &r.tokens[0]
	v := value{ctype: r.names.find(r.take())}
	switch {
	case r.next() == "(":
		v = r.call(token.Text, v.ctype)
	case v.real == 0 && r.marked(token):
		v.marked = []*Token{token}
	case v.real == 0 && realConstant.MatchString(token.Text):
		v.real = floats
	}
	return r.suffixes(v)
}

// realConstant matches the numbers that are doubles only on a device that has those.
var realConstant = regexp.MustCompile(`^(\d*\.|\d+[eE]|0[xX].*[pP]|M_(E|PI|PI_[24]|[12]_PI|2_SQRTPI|SQRT2|SQRT1_2|LN2|LN10|LOG2E|LOG10E)$)`)

// indirect applies * or & to a value.
func indirect(v value, operator string) value {
	if operator == "&" {
		v.pointers++
	} else {
		v.pointers = max(0, v.pointers-1)
	}
	return value{ctype: v.ctype}
}

// parentheses reads a cast with its operand, or an expression in parentheses.
func (r *divisionReader) parentheses() (v value) {
	within, rest := inside(r.tokens)
	cast := r.names.declaration(within)
	if len(cast) != 1 || cast[0].name != "" {
		for _, item := range r.bracketed() {
			v = r.combine(v, item) // Several items are the components of a vector.
			v.ctype = item.ctype
		}
		return v
	}
	r.tokens = rest
	if r.next() == "{" {
		return r.convert(r.assigned(cast[0].ctype), cast[0].ctype)
	}
	return r.convert(r.operand(), cast[0].ctype)
}

func (r *divisionReader) suffixes(v value) value {
	for {
		switch r.next() {
		case "[":
			r.bracketed()
			v = indirect(v, "*")
		case ".", "->":
			r.take()
			v = value{ctype: v.member(r.take())}
		case "++", "--":
			r.take()
		default:
			return v
		}
	}
}

var (
	// takesIntegers matches the keywords and the built-in functions that leave an integer argument as it is.
	takesIntegers = regexp.MustCompile(`^(if|for|while|switch|printf|(convert|as|get|read|write|atom|atomic|async|work_group|sub_group)_\w+|v(load|store)\w*|ldexp|pown|rootn|select|shuffle2?|prefetch)$`)
	// keepsType matches those of them whose result is of floats if an argument is.
	keepsType = regexp.MustCompile(`^(vload\d*|ldexp|pown|rootn|select|shuffle2?|(work|sub)_group_\w+)$`)
)

// call reads the arguments of a function, whose type is f if the program declares it.
func (r *divisionReader) call(name string, f ctype) value {
	result := value{ctype: f}
	for i, arg := range r.bracketed() {
		switch {
		case f.isFunction:
			if i < len(f.params) {
				r.convert(arg, f.params[i].ctype)
			}
		case name == "convert_float", name == "convert_double":
			r.convert(arg, f)
		case keepsType.MatchString(name):
			result.real = max(result.real, arg.real)
		case !takesIntegers.MatchString(name) && arg.pointers == 0:
			result = r.combine(result, arg)
		}
	}
	return result
}
