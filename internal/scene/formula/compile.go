package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"tandem/internal/fault"
)

// Scope gives names their meaning.
type Scope interface {
	// Value returns what a name stands for.
	Value(name string) (*Formula, error)
	// About evaluates a function whose argument is a name, and not a value, such as len or first.
	About(function, name string) (*Formula, error)
	// Element returns value(name, index).
	Element(name string, index *Formula) (*Formula, error)
}

// ErrReported says that an expression depends on something whose error has already been reported.
var ErrReported = errors.New("already reported")

// languageSummary is the usual remedy for an expression that cannot be read.
const languageSummary = "Expressions have + - * / % ^, comparisons, && || ! ?:, .x, pi, abs min max floor ceil round sqrt exp log log2 sin cos sinh cosh tanh, len(u), size(u).x and value(u, i)."

const componentForms = "a component is .x, .y, .z or .w"

// maxLength is the most bytes of an expression. It also bounds how deep the parser recurses.
const maxLength = 4096

// Compile turns text into a formula. Its errors have no place: the caller knows that.
func Compile(text string, scope Scope) (*Formula, error) {
	return compiler{text: text, scope: scope}.compile()
}

// CompileEnding is Compile for a condition at which a run ends. In its comparisons the time
// is equal to any number within TimeSlack of it, so that rounding costs no further step.
func CompileEnding(text string, scope Scope) (*Formula, error) {
	return compiler{text: text, scope: scope, isEnding: true}.compile()
}

func (c compiler) compile() (*Formula, error) {
	text := c.text
	if strings.HasPrefix(text, "#") {
		return Color(text)
	}
	if len(text) > maxLength {
		return nil, fault.Inputf(fault.Pos{}, "the expression %.40q… is longer than %d characters", text, maxLength).Try("Give its parts names, as params.")
	}
	tree, err := parse(text)
	if err != nil {
		return nil, err
	}
	return c.node(tree)
}

func unreadable(text, why string) *fault.Error {
	return fault.Inputf(fault.Pos{}, "cannot read the expression %q: %s", text, why).Try("%s", languageSummary)
}

// compiler turns the syntax tree of one expression into closures.
type compiler struct {
	text     string
	scope    Scope
	isEnding bool
}

func (c compiler) node(n *node) (*Formula, error) {
	switch n.kind {
	case numberNode:
		return readNumber(c.text, n.token)
	case nameNode:
		return c.scope.Value(n.token)
	case unaryNode:
		return c.apply(unary[n.token], n.operands)
	case binaryNode:
		op := binary[n.token]
		if op.compares && c.isEnding && n.names("time") {
			op = withTimeSlack(op)
		}
		return c.apply(op, n.operands)
	case conditionalNode:
		return c.apply(conditional, n.operands)
	case memberNode:
		return c.member(n.operands[0], n.token)
	case callNode:
		return c.call(n.token, n.operands)
	default:
		return c.vector(n.operands)
	}
}

func (c compiler) nodes(nodes []*node) ([]*Formula, error) {
	all := make([]*Formula, len(nodes))
	errs := make([]error, len(nodes))
	for i, n := range nodes {
		all[i], errs[i] = c.node(n)
	}
	return all, errors.Join(errs...)
}

func (c compiler) vector(nodes []*node) (*Formula, error) {
	items, err := c.nodes(nodes)
	if err != nil {
		return nil, err
	}
	if f := Join(items...); f.Width() >= 1 && f.Width() <= 16 {
		return f, nil
	}
	return nil, unreadable(c.text, "a vector has 1 to 16 components")
}

// apply compiles an operation component by component. A scalar stands for each component of a vector.
func (c compiler) apply(op operation, operands []*node) (*Formula, error) {
	args, err := c.nodes(operands)
	if err != nil {
		return nil, err
	}
	// The result is as wide as the narrowest vector, if the others can spare the rest.
	width, needed := 1, 1
	for _, a := range args {
		if width == 1 || a.Width() > 1 && a.Width() < width {
			width = a.Width()
		}
		needed = max(needed, a.Width()-a.Spare)
	}
	if needed > width {
		return nil, unreadable(c.text, fmt.Sprintf("it mixes vectors of %d and %d components", width, needed))
	}
	all := Join(args...)
	f := &Formula{Needs: all.Needs, Reads: readsOf(op, args), Real: all.Real && !op.integer, Continuous: all.Continuous && !op.integer, Spare: width - needed}
	for i := range width {
		parts := make([]component, len(args))
		for k, a := range args {
			parts[k] = a.component(i % a.Width())
		}
		f.add(op.build(parts))
	}
	return f, nil
}

func (c compiler) member(of *node, name string) (*Formula, error) {
	vector, err := c.node(of)
	if err != nil {
		return nil, err
	}
	i := slices.Index([]string{"x", "y", "z", "w"}, name)
	if i < 0 {
		return nil, unreadable(c.text, componentForms)
	}
	if i >= vector.Width() {
		return nil, unreadable(c.text, fmt.Sprintf("there is no .%s in a value of %s", name, fault.Count(vector.Width(), "component")))
	}
	return vector.Component(i), nil
}

func (c compiler) call(name string, args []*node) (*Formula, error) {
	op, known := functions[name]
	switch {
	case slices.Contains([]string{"len", "size", "frames", "frame_time", "count", "corner", "sides", "spacing", "first", "lowest", "highest"}, name):
		if len(args) != 1 || args[0].kind != nameNode {
			return nil, unreadable(c.text, name+" takes one name")
		}
		return c.scope.About(name, args[0].token)
	case name == "value":
		return c.element(args)
	case !known:
		return nil, unknownFunction(c.text, name)
	case op.variadic && len(args) < 2:
		return nil, unreadable(c.text, name+" takes two or more values").
			Try(`For the %s of a buffer, give the scene a pass such as reduce = { of = "u", by = "%[1]s", into = "result" }, and write value(result).`, name)
	case !op.variadic && len(args) != 1:
		return nil, unreadable(c.text, name+" takes one value")
	}
	return c.apply(op, args)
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
