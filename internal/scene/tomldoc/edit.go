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
	Path  []string // keys, and array indices in decimal
	Value string   // TOML source; empty removes the key, if it is there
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

// Lookup gives the value at path as it is written. A table that is spread over lines of its own
// is given as by Source.
func Lookup(text string, path []string) (source string, found bool) {
	d, err := open(Decode(text))
	if err != nil {
		return "", false
	}
	switch n := d.root.at(path); {
	case n == nil:
		return "", false
	case n.inline():
		return d.text[n.span.start:n.span.end], true
	default:
		return n.Source(), true
	}
}

func apply(text string, edit Edit) (string, error) {
	d, err := open(text)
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
	last, missing := chain[len(chain)-1], edit.Path[len(chain)-1:]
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
		if native := strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\n", d.eol); parseSource(native).Source() == value.Source() {
			source = native
		}
		edited = d.set(edit.Path, source)
	}
	d.root.put(edit.Path, value)
	if after, err := open(edited); err != nil || after.root.Source() != d.root.Source() {
		return refuse(last, "the file's layout does not allow it", "Change the file in an editor.")
	}
	return edited, nil
}

// parseSource is nil unless source is a value and nothing more.
func parseSource(source string) *Node {
	const key = "v = "
	d, err := open(key + source)
	if err != nil || d.root.find("v").span.end != len(key+source) {
		return nil
	}
	return d.root.find("v")
}

// follow gives n and the nodes along path, as far as they exist.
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

func (n *Node) at(path []string) *Node {
	if chain := n.follow(path); len(chain) > len(path) {
		return chain[len(path)]
	}
	return nil
}

// index is negative if n has nothing under key.
func (n *Node) index(key string) int {
	if n.kind != array {
		return slices.Index(n.Items, n.find(key))
	}
	if i, err := strconv.Atoi(key); err == nil && i < len(n.Items) {
		return i
	}
	return -1
}

// put makes an edit in the tree, which is what the edited text must mean. A nil value removes.
func (n *Node) put(path []string, value *Node) {
	i := n.index(path[0])
	if i < 0 {
		i, n.Items = len(n.Items), append(n.Items, &Node{Key: path[0], kind: table})
	}
	switch {
	case len(path) > 1:
		n.Items[i].put(path[1:], value)
	case value == nil:
		n.Items = slices.Delete(n.Items, i, i+1)
	default:
		value.Key, n.Items[i] = n.Items[i].Key, value
	}
}
