package tomldoc

import (
	"slices"
	"strings"
)

// The methods in this file are for making one tree of the trees of several files. Each node keeps its
// own position, so an error still names the file that it is in.

// Peek is like Get, but does not mark the key as known.
func (n *Node) Peek(key string) *Node {
	if !n.IsTable() {
		return nil
	}
	return n.find(key)
}

// At returns the node at a path of keys and array indices, or nil.
func (n *Node) At(path []string) *Node {
	if n == nil {
		return nil
	}
	if chain := n.follow(path); len(chain) > len(path) {
		return chain[len(path)]
	}
	return nil
}

// Under is At for a path that is written out.
func (n *Node) Under(path ...string) *Node { return n.At(path) }

// SetItems replaces the items of a table or an array.
func (n *Node) SetItems(items []*Node) {
	n.Items = items
	n.byKey = nil
}

// Set puts item into a table, in the place of any entry with its key.
func (n *Node) Set(item *Node) { n.put([]string{item.Key}, item) }

// Delete takes a key out of a table, and returns its value. It returns nil if there is none.
func (n *Node) Delete(key string) *Node {
	item := n.Peek(key)
	if item != nil {
		n.put([]string{key}, nil)
	}
	return item
}

// NewText returns a string that counts as written where n is.
func (n *Node) NewText(key, text string) *Node {
	return &Node{Key: key, Pos: n.Pos, Value: text, root: n.root, errs: n.errs}
}

// MakeList turns any other value into an array of that one value.
func (n *Node) MakeList() {
	if n != nil && n.kind != array {
		n.wrap(array, n.Key)
	}
}

// MakeTable turns any other value into a table that has the value under key.
func (n *Node) MakeTable(key string) {
	if n.kind != table {
		n.wrap(table, key)
	}
}

func (n *Node) wrap(as kind, key string) {
	inner := *n
	inner.Key = key
	*n = Node{Key: n.Key, Pos: n.Pos, Items: []*Node{&inner}, kind: as, root: n.root, errs: n.errs}
}

// Generations returns the chain of Earlier values that ends in n, the earliest first. It is empty for nil.
func (n *Node) Generations() []*Node {
	var all []*Node
	for ; n != nil; n = n.Earlier {
		all = append(all, n)
	}
	slices.Reverse(all)
	return all
}

// Document returns a table as the text of a file, with one line for each of its keys.
func (n *Node) Document() string {
	var text strings.Builder
	for _, item := range n.Items {
		text.WriteString(keySource(item.Key) + " = " + item.Inline() + "\n")
	}
	return text.String()
}
