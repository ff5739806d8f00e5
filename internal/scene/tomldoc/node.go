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
	Key   string // the key that it stands under; an array's items have the array's
	Pos   fault.Pos
	Value any     // string, int64, float64, bool or a date; nil for an array or a table
	Items []*Node // of an array, or of a table in the file's order

	// TextLine is the line on which a string's contents start.
	TextLine int

	kind  kind
	span  span
	root  *Node
	errs  *fault.List
	asked []string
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
		pos, what := fault.Pos{File: file}, err.Error()
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			if pos.Line, what = syntax.Position.Line, syntax.Message; strings.Contains(what, `got '\n'`) {
				pos.Line = 1 + strings.Count(text[:max(0, min(syntax.Position.Start, len(text)))], "\n") // the library may have counted that one
			}
		}
		errs.Inputf(pos, "not valid TOML: %s", what).Try("%s", remedy(text, pos.Line, what))
		return nil
	}
	root := outline(file, text)
	root.adopt(values, root, errs)
	return root
}

// ParseValue reads the value of a flag: TOML if it is that, then a list without its brackets,
// and otherwise plain text.
func ParseValue(flag, key, text string, errs *fault.List) *Node {
	n := &Node{Key: key, Pos: fault.Pos{File: flag}}
	var value any = text
	if strings.Contains(text, ",") {
		value = "[" + text + "]" // expressions have lists too
	}
	for _, form := range []string{text, "[" + text + "]"} {
		if checkNesting(flag, form) != nil {
			break
		}
		var values map[string]any
		if _, err := toml.Decode("v = "+form, &values); err == nil && len(values) == 1 {
			value = values["v"]
			break
		}
	}
	n.adopt(value, n, errs)
	return n
}

// adopt gives the outline its decoded values. A value that the outline lacks takes its parent's place.
func (n *Node) adopt(value any, root *Node, errs *fault.List) {
	n.root, n.errs = root, errs
	switch v := value.(type) {
	case map[string]any:
		n.kind = table
		n.Items = slices.DeleteFunc(n.Items, func(item *Node) bool { return v[item.Key] == nil })
		for key, item := range v {
			n.child(key, n.Pos).adopt(item, root, errs)
		}
	case []map[string]any:
		adoptItems(n, v)
	case []any:
		adoptItems(n, v)
	default:
		n.kind, n.Value = scalar, v
	}
}

func adoptItems[T any](n *Node, values []T) {
	n.kind = array
	for i, v := range values {
		if i == len(n.Items) {
			n.Items = append(n.Items, &Node{Key: n.Key, Pos: n.Pos})
		}
		n.Items[i].adopt(v, n.root, n.errs)
	}
	n.Items = n.Items[:len(values)]
}

func (n *Node) find(key string) *Node {
	for _, item := range n.Items {
		if item.Key == key {
			return item
		}
	}
	return nil
}

// child finds or adds the entry under key.
func (n *Node) child(key string, pos fault.Pos) *Node {
	item := n.find(key)
	if item == nil {
		item = &Node{Key: key, Pos: pos, kind: table}
		n.Items = append(n.Items, item)
	}
	return item
}
