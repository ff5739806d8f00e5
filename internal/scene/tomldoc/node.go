// Package tomldoc reads a TOML file as a tree whose values know their places, and edits
// one without disturbing its comments and layout.
//
// Readers record what is wrong in a fault.List and go on with a default, so that one reading
// finds every error. All methods accept a nil node, which stands for an absent key.
package tomldoc

import (
	"errors"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"tandem/internal/fault"
)

// Node is one value.
type Node struct {
	// Key is the key that the value stands under. An array's items have the array's key.
	Key string
	Pos fault.Pos
	// Value is a string, an int64, a float64, a bool or a date. It is nil for an array or a table.
	Value any
	// Items are those of an array or a table, in the file's order.
	Items []*Node
	// Earlier, unless nil, is the value of the same key in another file, which this one adds to.
	Earlier *Node

	kind      kind
	span      span
	root      *Node
	errs      *fault.List
	knownKeys []string // These keys have been asked for with Get.

	byKey     map[string]*Node // This indexes the Items of a large table. It is nil for a small one.
	defined   definition
	definedOn int // This is the line of that definition.

	// A string has its text as the file spells it, with the quotes, and the line on which that starts.
	written  string
	textLine int
}

type kind int

const (
	scalar kind = iota
	array
	table
)

// Parse reads text. It returns nil after recording a syntax error.
func Parse(file, text string, errs *fault.List) *Node {
	if len(text) > maxBytes {
		errs.Add(tooLarge(file))
		return nil
	}
	text = Decode(text)
	if err := checkNesting(file, text); err != nil {
		errs.Add(err)
		return nil
	}
	var values map[string]any
	if _, err := toml.Decode(text, &values); err != nil {
		errs.Add(syntaxError(file, text, err))
		return nil
	}
	root, err := outline(file, text)
	if err != nil {
		errs.Add(err)
		return nil
	}
	root.attach(values, root, errs)
	return root
}

// syntaxError gives an error of the decoder its line and a remedy.
func syntaxError(file, text string, err error) *fault.Error {
	// The decoder miscounts lines where it stops at a CRLF, so the error is taken from the text without those.
	plain := strings.ReplaceAll(text, "\r\n", "\n")
	if _, plainErr := toml.Decode(plain, new(map[string]any)); plainErr != nil {
		text, err = plain, plainErr
	}
	pos := fault.Pos{File: file}
	what := err.Error()
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		pos.Line = syntax.Position.Line
		what = strings.ReplaceAll(syntax.Message, "'\\\n'", "at the end of the line")
		if strings.Contains(what, `got '\n'`) || what != syntax.Message {
			// The decoder may have counted the line end that it complains of.
			offset := max(0, min(syntax.Position.Start+syntax.Position.Len-1, len(text)))
			pos.Line = 1 + strings.Count(text[:offset], "\n")
		}
	}
	return fault.Inputf(pos, "not valid TOML: %s", what).Try("%s", remedy(text, pos.Line, what))
}

// ParseValue reads the value of a flag. It tries it as TOML, then as a list without its brackets,
// and otherwise takes it as plain text.
func ParseValue(flag, key, text string, errs *fault.List) *Node {
	n := &Node{Key: key, Pos: fault.Pos{File: flag}}
	var value any = text
	if strings.Contains(text, ",") {
		value = "[" + text + "]" // Text with commas may be a vector of expressions.
	}
	for _, form := range []string{text, "[" + text + "]"} {
		if checkNesting(flag, form) != nil {
			break
		}
		var values map[string]any
		if _, err := toml.Decode("v = "+form, &values); err == nil && len(values) == 1 {
			if _, twice := outline(flag, "v = "+form); twice != nil {
				errs.Inputf(n.Pos, "the value of %s defines a key twice", key).Try("Give each key once.")
			}
			value = values["v"]
			break
		}
	}
	n.attach(value, n, errs)
	return n
}

// attach gives the nodes of an outline their decoded values. A value that the outline lacks gets its
// parent's position.
func (n *Node) attach(value any, root *Node, errs *fault.List) {
	n.root = root
	n.errs = errs
	switch v := value.(type) {
	case map[string]any:
		n.kind = table
		n.Items = slices.DeleteFunc(n.Items, func(item *Node) bool { return v[item.Key] == nil })
		n.byKey = nil
		for key, item := range v {
			n.child(key, n.Pos).attach(item, root, errs)
		}
	case []map[string]any:
		attachItems(n, v)
	case []any:
		attachItems(n, v)
	default:
		n.kind = scalar
		n.Value = v
	}
}

func attachItems[T any](n *Node, values []T) {
	n.kind = array
	for i, v := range values {
		if i == len(n.Items) {
			n.Items = append(n.Items, &Node{Key: n.Key, Pos: n.Pos})
		}
		n.Items[i].attach(v, n.root, n.errs)
	}
	n.Items = n.Items[:len(values)]
}

func (n *Node) find(key string) *Node {
	if n.byKey != nil {
		return n.byKey[key]
	}
	for _, item := range n.Items {
		if item.Key == key {
			return item
		}
	}
	return nil
}

// child finds or adds the entry under key.
func (n *Node) child(key string, pos fault.Pos) *Node {
	const large = 32 // Searching more entries than this for each key would make reading quadratic.
	if n.byKey == nil && len(n.Items) > large {
		n.byKey = make(map[string]*Node, len(n.Items))
		for _, item := range n.Items {
			n.byKey[item.Key] = item
		}
	}
	item := n.find(key)
	if item == nil {
		item = &Node{Key: key, Pos: pos, kind: table}
		n.Items = append(n.Items, item)
		if n.byKey != nil {
			n.byKey[key] = item
		}
	}
	return item
}
