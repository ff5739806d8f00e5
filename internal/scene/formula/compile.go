package formula

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"tandem/internal/fault"
)

// Scope gives names their meaning.
type Scope interface {
	// Value returns what a name stands for.
	Value(name string) (*Formula, error)
	// About evaluates a function whose argument is a name, and not a value: len, size, first, lowest or highest.
	About(function, name string) (*Formula, error)
}

// ErrReported says that an expression depends on something whose error has already been reported.
var ErrReported = errors.New("already reported")

// languageSummary is the usual remedy for an expression that cannot be read.
const languageSummary = "Expressions have + - * / % ^, comparisons, && || ! ?:, .x, pi, abs min max floor ceil round sqrt exp log log2 sin cos, len(u) and size(u).x."

var (
	word = regexp.MustCompile(`[\pL\pN_]+`)
	// foreignSyntax matches what the parser's own language has and expressions do not.
	foreignSyntax = regexp.MustCompile(`//|/\*|\?[?:]|(?:^|[^|])(\|)(?:[^|]|$)|[^\pL\pN_\s+\-*/%^<>=!&|?:.,()\[\]]`)
	// parserToken matches a token as the parser's messages print it.
	parserToken = regexp.MustCompile(`token \w+\((".*")\)`)
	// suffixedNumber matches a number with a suffix from C, such as 1.5f.
	suffixedNumber = regexp.MustCompile(`(?:^|[^\pL\pN_.])((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[fFuUlL]+\b`)
)

// maxLength is the most bytes of an expression. It also bounds how deep the parser recurses.
const maxLength = 4096

// namePrefix starts every name that the parser sees, so that none is one of its keywords or functions.
const namePrefix = "$"

// Compile turns text into a formula. Its errors have no place: the caller knows that.
func Compile(text string, scope Scope) (*Formula, error) {
	if strings.HasPrefix(text, "#") {
		return Color(text)
	}
	if len(text) > maxLength {
		return nil, fault.Inputf(fault.Pos{}, "the expression %.40q… is longer than %d characters", text, maxLength).Try("Give its parts names, as params.")
	}
	if found := foreignSyntax.FindStringSubmatch(text); found != nil {
		return nil, unreadable(text, fmt.Sprintf("%q has no meaning", cmp.Or(found[1], found[0])))
	}
	if found := suffixedNumber.FindStringSubmatch(text); found != nil {
		return nil, fault.Inputf(fault.Pos{}, "cannot read the expression %q: a number takes no suffix", text).
			Try("Write %s. It is converted to the type that the kernel declares.", found[1])
	}
	tree, err := parser.Parse(withPrefixedNames(text))
	if err != nil {
		what := err.Error()
		if syntax, ok := errors.AsType[*file.Error](err); ok {
			what = parserToken.ReplaceAllString(strings.ReplaceAll(syntax.Message, "token EOF", "end"), "$1")
		}
		return nil, unreadable(text, strings.ReplaceAll(what, namePrefix, ""))
	}
	return compiler{text, scope}.node(tree.Node)
}

func withPrefixedNames(text string) string {
	return word.ReplaceAllStringFunc(text, func(w string) string {
		if w[0] >= '0' && w[0] <= '9' {
			return w
		}
		return namePrefix + w
	})
}

// Names lists the words of text that could be names.
func Names(text string) []string { return word.FindAllString(text, -1) }

func unreadable(text, why string) *fault.Error {
	return fault.Inputf(fault.Pos{}, "cannot read the expression %q: %s", text, why).Try("%s", languageSummary)
}

// compiler turns the syntax tree of one expression into closures.
type compiler struct {
	text  string
	scope Scope
}

func (c compiler) node(node ast.Node) (*Formula, error) {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return Int(int64(n.Value)), nil
	case *ast.FloatNode:
		return Float(n.Value), nil
	case *ast.IdentifierNode:
		return c.scope.Value(nameOf(n))
	case *ast.UnaryNode:
		return c.operator(unary, n.Operator, n.Node)
	case *ast.BinaryNode:
		return c.operator(binary, n.Operator, n.Left, n.Right)
	case *ast.ConditionalNode:
		return c.apply(conditional, n.Cond, n.Exp1, n.Exp2)
	case *ast.MemberNode:
		return c.member(n)
	case *ast.CallNode:
		return c.call(nameOf(n.Callee), n.Arguments)
	case *ast.ArrayNode:
		items, err := c.nodes(n.Nodes)
		if err != nil {
			return nil, err
		}
		if f := Join(items...); f.Width() >= 1 && f.Width() <= 16 {
			return f, nil
		}
		return nil, unreadable(c.text, "a vector has 1 to 16 components")
	}
	return nil, unreadable(c.text, "it is not arithmetic")
}

func (c compiler) nodes(nodes []ast.Node) ([]*Formula, error) {
	all := make([]*Formula, len(nodes))
	errs := make([]error, len(nodes))
	for i, n := range nodes {
		all[i], errs[i] = c.node(n)
	}
	return all, errors.Join(errs...)
}

// nameOf returns an identifier as the user wrote it, or "" for any other node.
func nameOf(node ast.Node) string {
	if id, ok := node.(*ast.IdentifierNode); ok {
		return strings.TrimPrefix(id.Value, namePrefix)
	}
	return ""
}

func (c compiler) operator(table map[string]operation, symbol string, operands ...ast.Node) (*Formula, error) {
	op, ok := table[symbol]
	if !ok {
		e := unreadable(c.text, fmt.Sprintf("%q has no meaning", symbol))
		if symbol == "**" {
			e.Try("Write a ** b as a^b.")
		}
		return nil, e
	}
	return c.apply(op, operands...)
}

// apply compiles an operation component by component. A scalar stands for each component of a vector.
func (c compiler) apply(op operation, operands ...ast.Node) (*Formula, error) {
	args, err := c.nodes(operands)
	if err != nil {
		return nil, err
	}
	all := Join(args...)
	f := &Formula{Needs: all.Needs, Real: all.Real && !op.integer}
	width := slices.MaxFunc(args, func(a, b *Formula) int { return a.Width() - b.Width() }).Width()
	for i := range width {
		parts := make([]Part, len(args))
		for k, a := range args {
			if a.Width() != 1 && a.Width() != width {
				return nil, unreadable(c.text, fmt.Sprintf("it mixes vectors of %d and %d components", a.Width(), width))
			}
			parts[k] = a.Parts[i%a.Width()]
		}
		f.Parts = append(f.Parts, op.build(parts))
	}
	return f, nil
}

func (c compiler) member(n *ast.MemberNode) (*Formula, error) {
	vector, err := c.node(n.Node)
	if err != nil {
		return nil, err
	}
	i := -1
	if name, ok := n.Property.(*ast.StringNode); ok {
		i = slices.Index([]string{"x", "y", "z", "w"}, strings.TrimPrefix(name.Value, namePrefix))
	}
	if i < 0 {
		return nil, unreadable(c.text, "a component is .x, .y, .z or .w")
	}
	if i >= vector.Width() {
		return nil, unreadable(c.text, fmt.Sprintf("there is no .%c in a value of %s", "xyzw"[i], fault.Count(vector.Width(), "component")))
	}
	return vector.Component(i), nil
}

func (c compiler) call(name string, args []ast.Node) (*Formula, error) {
	op, known := functions[name]
	switch {
	case slices.Contains([]string{"len", "size", "first", "lowest", "highest"}, name):
		if len(args) != 1 || nameOf(args[0]) == "" {
			return nil, unreadable(c.text, name+" takes one name")
		}
		return c.scope.About(name, nameOf(args[0]))
	case !known:
		return nil, unknownFunction(c.text, name)
	case op.variadic && len(args) < 2:
		return nil, unreadable(c.text, name+" takes two or more values")
	case !op.variadic && len(args) != 1:
		return nil, unreadable(c.text, name+" takes one value")
	}
	return c.apply(op, args...)
}

// Constant returns the value of a name that every scope has, unless the scene redefines it.
func Constant(name string) (*Formula, bool) {
	switch name {
	case "pi":
		return Float(math.Pi), true
	case "true", "false":
		return Bool(name == "true"), true
	}
	return nil, false
}
