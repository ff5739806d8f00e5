package formula

import (
	"fmt"
	"slices"
	"strings"
)

// node is a part of an expression's syntax tree.
type node struct {
	kind     nodeKind
	token    string // This is the number, the name, the operator, the function or the component.
	operands []*node
}

// names reports whether a name stands anywhere in this part.
func (n *node) names(name string) bool {
	return n.kind == nameNode && n.token == name || slices.ContainsFunc(n.operands, func(o *node) bool { return o.names(name) })
}

type nodeKind int

const (
	numberNode nodeKind = iota
	nameNode
	unaryNode
	binaryNode
	conditionalNode
	memberNode
	callNode
	vectorNode
)

// precedence orders the binary operators as C does. A power binds tighter than a sign, so it has a rule of its own.
var precedence = map[string]int{
	"||": 1,
	"&&": 2,
	"==": 3, "!=": 3,
	"<": relational, "<=": relational, ">": relational, ">=": relational,
	"+": 5, "-": 5,
	"*": 6, "/": 6, "%": 6,
}

const relational = 4

// parser reads one expression by recursive descent. After an error it sees no more tokens, so each
// rule comes to its end.
type parser struct {
	text string
	left [][]int // These are the starts and ends of the tokens that have not been read.
	err  error
}

func parse(text string) (*node, error) {
	p := parser{text: text, left: tokens.FindAllStringIndex(text, -1)}
	tree := p.conditional()
	p.expect("")
	return tree, p.err
}

// peek returns the next token, or "" at the end.
func (p *parser) peek() string {
	if len(p.left) == 0 || p.err != nil {
		return ""
	}
	return p.text[p.left[0][0]:p.left[0][1]]
}

func (p *parser) next() string {
	token := p.peek()
	if token != "" {
		p.left = p.left[1:]
	}
	return token
}

// accept reads the token if it comes next.
func (p *parser) accept(token string) bool {
	if p.peek() != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.unexpected()
	}
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) unexpected() {
	token := p.peek()
	isOurs := isNumber(token) || isName(token) || precedence[token] != 0 || len(token) == 1 && strings.ContainsAny(token, "^!?:.,()[]")
	switch {
	case token == "":
		p.fail(unreadable(p.text, "unexpected end"))
	case token == "**":
		p.fail(unreadable(p.text, `"**" has no meaning`).Try("Write a ** b as a^b."))
	case isOurs:
		p.fail(unreadable(p.text, fmt.Sprintf("unexpected %q", token)))
	default:
		p.fail(unreadable(p.text, fmt.Sprintf("%q has no meaning", token)))
	}
}

func (p *parser) conditional() *node {
	condition := p.binary(1)
	if !p.accept("?") {
		return condition
	}
	yes := p.conditional()
	p.expect(":")
	return &node{kind: conditionalNode, operands: []*node{condition, yes, p.conditional()}}
}

// binary reads operators of the given precedence and above, from left to right.
func (p *parser) binary(least int) *node {
	left, previous := p.unary(), 0
	for precedence[p.peek()] >= least {
		operator := p.next()
		level := precedence[operator]
		if level == relational && previous == relational {
			p.fail(unreadable(p.text, "comparisons cannot be chained").
				Try("For a range, write a < b && b < c. C reads a < b < c as (a < b) < c: if you mean that, write the brackets."))
		}
		left = &node{binaryNode, operator, []*node{left, p.binary(level + 1)}}
		previous = level
	}
	return left
}

func (p *parser) unary() *node {
	operator := p.peek()
	if operator != "+" && operator != "-" && operator != "!" {
		return p.power()
	}
	if operator != "!" && strings.HasPrefix(p.text[p.left[0][1]:], operator) { // In C this would count up or down.
		p.fail(unreadable(p.text, fmt.Sprintf("%q has no meaning", operator+operator)))
	}
	p.next()
	return &node{unaryNode, operator, []*node{p.unary()}}
}

func (p *parser) power() *node {
	base := p.member()
	if !p.accept("^") {
		return base
	}
	return &node{binaryNode, "^", []*node{base, p.unary()}}
}

func (p *parser) member() *node {
	n := p.primary()
	for p.accept(".") {
		n = &node{memberNode, p.next(), []*node{n}}
	}
	if p.peek() == "[" {
		p.fail(unreadable(p.text, componentForms))
	}
	return n
}

func (p *parser) primary() *node {
	switch token := p.peek(); {
	case isNumber(token):
		return &node{kind: numberNode, token: p.next()}
	case isName(token):
		p.next()
		if p.accept("(") {
			return &node{callNode, token, p.list(")")}
		}
		return &node{kind: nameNode, token: token}
	case p.accept("("):
		inner := p.conditional()
		p.expect(")")
		return inner
	case p.accept("["):
		return &node{kind: vectorNode, operands: p.list("]")}
	}
	p.unexpected()
	return nil
}

// list reads values with commas between them, and the closing bracket. As in TOML, a comma may come last.
func (p *parser) list(closing string) (items []*node) {
	for p.peek() != closing {
		items = append(items, p.conditional())
		if !p.accept(",") {
			break
		}
	}
	p.expect(closing)
	return items
}
