package ctext

import "slices"

// Arithmetic says in which types preprocessed code computes.
type Arithmetic struct {
	// InDoubles says, for each token, whether a number there belongs among doubles. It does in a statement
	// that has a double: that type, or a variable, a function or a struct that is declared with it. It
	// also does in the other statements of that function, unless they compute with floats. A function or
	// a constant that has neither type follows the code with doubles that uses it.
	// The head of a loop or an if is a statement of its own.
	InDoubles []bool
	// Divisions are the divisions of integers that have a marked integer in an operand, and whose result is
	// used as a floating-point number. Each comes after those within it.
	Divisions []Division
}

// ReadArithmetic reads preprocessed code. The marked tokens are the numbers whose type is yet to be
// chosen. Those that it passes to marked are the slice's own, and not copies.
func ReadArithmetic(code []Token, marked func(*Token) bool) Arithmetic {
	names := scopes{{}}
	divisions := divisionReader{names: &names, marked: marked, remainders: map[string]bool{}}
	var items []*item
	for rest := code; len(rest) > 0; {
		length, opensBlock := statementLength(rest)
		tokens := rest[:length]
		plain := withoutAttributes(untyped(tokens, marked))
		if len(names) == 1 {
			items = append(items, &item{})
			items[len(items)-1].names, _ = declared(plain)
		}
		names.read(plain, opensBlock)
		if index(tokens, "overloadable") >= 0 { // Its type follows its arguments, which say whether it has doubles.
			for _, name := range items[len(items)-1].names {
				names[0][name] = ctype{real: floats, isFunction: true}
			}
		}
		s := statement{tokens, names.typesIn(plain), names.typesIn(computed(plain))}
		items[len(items)-1].add(s, len(names) > 1)
		divisions.read(tokens)
		rest = rest[length:]
	}
	spreadDoubles(items)
	found := Arithmetic{Divisions: divisions.result()}
	for _, it := range items {
		for _, s := range it.statements {
			inDoubles := s.has&doubles != 0 || it.has&doubles != 0 && s.computesWith&floats == 0
			found.InDoubles = append(found.InDoubles, slices.Repeat([]bool{inDoubles}, len(s.tokens))...)
		}
	}
	return found
}

// untyped returns a copy of tokens in which the marked ones say nothing about the types around them.
func untyped(tokens []Token, marked func(*Token) bool) []Token {
	plain := slices.Clone(tokens)
	for i := range tokens {
		if marked(&tokens[i]) {
			plain[i].Text = "0"
		}
	}
	return plain
}

type statement struct {
	tokens            []Token
	has, computesWith reals
}

// computed returns a statement without the variables that it only declares, or gives the result of a computation.
func computed(statement []Token) (rest []Token) {
	for i, piece := range cut(statement, ",") {
		sides := cut(piece, "=")
		switch {
		case len(sides) == 2 && countOperands(sides[1]) > 1 && textAt(sides[1], 0) != "{":
			rest = append(rest, sides[1]...)
		case i == 0 || countOperands(piece) > 1:
			rest = append(rest, piece...)
		}
	}
	return rest
}

func countOperands(tokens []Token) (count int) {
	for _, t := range tokens {
		if t.IsName() || isNumber(t.Text) {
			count++
		}
	}
	return count
}

// item is a function, or another declaration at file scope.
type item struct {
	names      []string
	statements []statement
	has        reals
}

func (it *item) add(s statement, inFunction bool) {
	it.statements = append(it.statements, s)
	it.has |= s.has&doubles | s.computesWith
	if inFunction {
		it.has |= s.has
	}
}

// spreadDoubles gives doubles to the items of neither type that an item with doubles uses, at any depth.
func spreadDoubles(items []*item) {
	byName := map[string][]*item{}
	var queue []*item
	for _, it := range items {
		if it.has&doubles != 0 {
			queue = append(queue, it)
		} else if it.has == 0 {
			for _, name := range it.names {
				byName[name] = append(byName[name], it)
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		var words []string
		for _, s := range queue[0].statements {
			words = append(words, Words(s.tokens)...)
		}
		for _, name := range used(words, nil) {
			for _, it := range byName[name] {
				it.has = doubles
				queue = append(queue, it)
			}
			delete(byName, name)
		}
	}
}

// statementLength counts the tokens of the first statement, which may end with the brace that opens a
// block. Other braces, of a struct or an initial value, are part of a statement.
func statementLength(code []Token) (length int, opensBlock bool) {
	depth, isHead := 0, false
	for i, t := range code {
		if depth == 0 && t.Text == "{" && isBlockAfter(Words(withoutAttributes(code[:i]))) {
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
