package tomldoc

import (
	"slices"

	"tandem/internal/fault"
)

// Errorf records bad input at the node.
func (n *Node) Errorf(format string, args ...any) *fault.Error {
	return n.errs.Inputf(n.Pos, format, args...)
}

// IsTable reports whether n is a table.
func (n *Node) IsTable() bool { return n != nil && n.kind == table }

// IsArray reports whether n is an array.
func (n *Node) IsArray() bool { return n != nil && n.kind == array }

// AsText returns n's text if it is a string. It records no error if it is not.
func (n *Node) AsText() (string, bool) {
	if n == nil {
		return "", false
	}
	text, ok := n.Value.(string)
	return text, ok
}

// Table returns n if it is a table. Otherwise it records an error and returns nil.
func (n *Node) Table() *Node {
	if n != nil && n.kind != table {
		n.Errorf("%s must be a table", n.Key).Try("Write %s = { key = value }, or put its keys under a header in single [brackets].", n.Key)
		return nil
	}
	return n
}

// Entries returns a table's values, in the file's order.
func (n *Node) Entries() []*Node {
	if n.Table() == nil {
		return nil
	}
	return n.Items
}

// List returns an array's items. Any other value counts as a list of one.
func (n *Node) List() []*Node {
	switch {
	case n == nil:
		return nil
	case n.kind == array:
		return n.Items
	}
	return []*Node{n}
}

// Get returns the table's value under key, or nil. It marks the key as known: see Done.
func (n *Node) Get(key string) *Node {
	if !n.IsTable() {
		return nil
	}
	if !slices.Contains(n.knownKeys, key) {
		n.knownKeys = append(n.knownKeys, key)
	}
	return n.find(key)
}

// Need is Get for a key that must be there. example is a value to show in the remedy.
func (n *Node) Need(key, example string) *Node {
	item := n.Get(key)
	if item == nil && n.IsTable() {
		n.Errorf("%s lacks the key %q", n.Key, key).Try("Add it, as in: %s = %s", key, example)
	}
	return item
}

// Done records an error for each key of the table that Get was never asked for.
func (n *Node) Done() {
	if !n.IsTable() {
		return
	}
	for _, item := range n.Items {
		if slices.Contains(n.knownKeys, item.Key) {
			continue
		}
		e := item.Errorf("unknown key %q", item.Key).Suggest(item.Key, "keys here", n.knownKeys)
		if item.kind != table && slices.Contains(n.root.knownKeys, item.Key) {
			e.Fix += "\nA key belongs to the [table] above it. If this is the file's own " + item.Key + ", move it to the top."
		}
	}
}

// Text returns n's string. It returns fallback if n is absent or of another type.
func (n *Node) Text(fallback string) string {
	if n.NeedText() {
		return n.Value.(string)
	}
	return fallback
}

// NeedText reports whether n is a string. It records an error for a value of another type.
func (n *Node) NeedText() bool {
	if n == nil {
		return false
	}
	if _, ok := n.AsText(); ok {
		return true
	}
	e := n.Errorf("%s must be text", n.Key)
	if n.kind == scalar {
		e.Try("Put it in quotes.")
	} else {
		e.Try(`Give one, in quotes and without brackets: %s = "..."`, n.Key)
	}
	return false
}

// Bool returns n's value. It returns fallback if n is absent or of another type.
func (n *Node) Bool(fallback bool) bool {
	if n == nil {
		return fallback
	}
	b, ok := n.Value.(bool)
	if !ok {
		n.Errorf("%s must be true or false", n.Key).Try("Write one of the two, without quotes.")
		return fallback
	}
	return b
}

// Number returns n's integer or float. It returns fallback if n is absent, of another type, or below least.
func (n *Node) Number(fallback, least float64) float64 {
	if n == nil {
		return fallback
	}
	v, ok := n.Value.(float64)
	if i, whole := n.Value.(int64); whole {
		v, ok = float64(i), true
	}
	if !ok || !(v >= least) {
		n.Errorf("%s must be a number, at least %v", n.Key, least).Try("Write it without quotes, as in: %s = %v", n.Key, max(fallback, least))
		return fallback
	}
	return v
}

// Int is Number for a whole number.
func (n *Node) Int(fallback, least int) int {
	v := n.Number(float64(fallback), float64(least))
	if v != float64(int(v)) {
		n.Errorf("%s must be a whole number", n.Key).Try("Leave out the fraction.")
		return fallback
	}
	return int(v)
}

// Choice returns n's string, which must be one of options. The first option is the fallback.
func (n *Node) Choice(options ...string) string {
	text := n.Text(options[0])
	if !slices.Contains(options, text) {
		n.Errorf("unknown %s %q", n.Key, text).Suggest(text, "choices", options)
		return options[0]
	}
	return text
}
