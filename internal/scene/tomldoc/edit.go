package tomldoc

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tandem/internal/fault"
)

// Edit sets or removes one value.
type Edit struct {
	Path  []string // It holds keys, and array indices in decimal.
	Value string   // It is TOML source. If it is empty, the key is removed.
}

// Apply makes the edits in order, and keeps the rest of a file's text as it is. It returns raw
// itself if the edits change nothing, and otherwise UTF-8, as TOML requires.
// It fails rather than return text that means anything else. Its errors have a line but no file.
func Apply(raw string, edits ...Edit) (string, error) {
	original := Decode(raw)
	text := original
	for _, edit := range edits {
		edited, err := apply(text, edit)
		if err != nil {
			return "", err
		}
		text = edited
	}
	if text == original {
		return raw, nil
	}
	return text, nil
}

// Lookup returns the value at path as it is written. For a table that is spread over lines of its
// own, it returns what Node.Source does.
func Lookup(text string, path []string) (source string, found bool) {
	d, err := parseDocument(Decode(text))
	if err != nil {
		return "", false
	}
	switch n := d.root.At(path); {
	case n == nil:
		return "", false
	case n.isInline():
		return d.text[n.span.start:n.span.end], true
	default:
		return n.Source(), true
	}
}

// apply makes one edit both in the text and in its tree, and checks that the two still agree.
func apply(text string, edit Edit) (string, error) {
	d, err := parseDocument(text)
	if err != nil {
		return "", err
	}
	var errs fault.List
	refuse := func(n *Node, why, fix string) (string, error) {
		errs.Inputf(n.Pos, "cannot change %s: %s", keySource(edit.Path...), why).Try("%s", fix)
		return "", errs.Err()
	}
	if len(edit.Path) == 0 {
		return refuse(d.root, "the path is empty", "Name a key.")
	}
	if !utf8.ValidString(strings.Join(edit.Path, ".")) {
		return refuse(d.root, "the key is not UTF-8", "Name it otherwise.")
	}
	chain := d.root.follow(edit.Path)
	last := chain[len(chain)-1]
	missing := edit.Path[len(chain)-1:]
	source := strings.TrimSpace(edit.Value)
	value := parseSource(source)
	var edited string
	switch {
	case source == "" && len(missing) > 0:
		return text, nil
	case source == "":
		edited = d.remove(edit.Path)
	case value == nil:
		return refuse(last, source+" is not one TOML value", "Put text in quotes, and close every bracket.")
	case len(missing) > 0 && last.kind != table:
		return refuse(last, keySource(edit.Path[:len(chain)-1]...)+" has no entry "+keySource(missing[0]), "Change the file in an editor.")
	default:
		// The value gets the file's line ends, unless that would change a string in it.
		native := strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\n", d.eol)
		if parseSource(native).Source() == value.Source() {
			source = native
		}
		edited = d.set(edit.Path, source)
	}
	d.root.put(edit.Path, value)
	if after, err := parseDocument(edited); err != nil || after.root.Source() != d.root.Source() {
		return refuse(last, "the file's layout does not allow it", "Change the file in an editor.")
	}
	return edited, nil
}

// parseSource returns nil unless source is one value and nothing more.
func parseSource(source string) *Node {
	const key = "v = "
	d, err := parseDocument(key + source)
	if err != nil || d.root.find("v").span.end != len(key+source) {
		return nil
	}
	return d.root.find("v")
}

// follow returns n and the nodes along path, as far as they exist.
func (n *Node) follow(path []string) []*Node {
	chain := []*Node{n}
	for _, key := range path {
		i := n.index(key)
		if i < 0 {
			break
		}
		n = n.Items[i]
		chain = append(chain, n)
	}
	return chain
}

// index returns the place of key in n.Items. It is negative if n has nothing under key.
func (n *Node) index(key string) int {
	if n.kind != array {
		return slices.Index(n.Items, n.find(key))
	}
	if i, err := strconv.Atoi(key); err == nil && i < len(n.Items) {
		return i
	}
	return -1
}

// put makes an edit in the tree. A nil value removes the key.
func (n *Node) put(path []string, value *Node) {
	i := n.index(path[0])
	n.byKey = nil // The index would not follow the edit.
	if i < 0 {
		i = len(n.Items)
		n.Items = append(n.Items, &Node{Key: path[0], kind: table})
	}
	switch {
	case len(path) > 1:
		n.Items[i].put(path[1:], value)
	case value == nil:
		n.Items = slices.Delete(n.Items, i, i+1)
	default:
		value.Key = n.Items[i].Key
		n.Items[i] = value
	}
}
