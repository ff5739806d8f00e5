package tomldoc

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"tandem/internal/fault"
)

// Edit is one change of a document. Drafts store it, so its names in JSON must stay.
type Edit struct {
	Op    Op       `json:"op,omitempty"`
	Path  []string `json:"path,omitempty"`  // It holds keys, and array indices in decimal.
	Value string   `json:"value,omitempty"` // It is TOML source.
}

// Op is what an edit does.
type Op string

// These are the kinds of edit.
const (
	Set     Op = ""        // The key gets the value, or is removed if that is empty.
	Add     Op = "add"     // The value, a table, joins the end of a list at the top of the file.
	Raise   Op = "raise"   // An item of a list trades places with the one before it.
	Rewrite Op = "rewrite" // The value takes the place of the whole text.
)

// Shifts reports whether the paths of later edits may mean other things than those of earlier ones.
func (e Edit) Shifts() bool {
	if e.Op != Set || len(e.Path) == 0 {
		return true
	}
	_, err := strconv.Atoi(e.Path[len(e.Path)-1])
	return e.Value == "" && err == nil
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

func apply(text string, edit Edit) (string, error) {
	switch edit.Op {
	case Add:
		return appendSource(text, edit)
	case Raise:
		return raise(text, edit.Path)
	case Rewrite:
		return edit.Value, nil
	}
	return set(text, edit)
}

// set makes one edit both in the text and in its tree, and checks that the two still agree.
func set(text string, edit Edit) (string, error) {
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
	if !d.means(edited) {
		return refuse(last, "the file's layout does not allow it", "Change the file in an editor.")
	}
	return edited, nil
}

// means reports whether a text has the values of the document's tree.
func (d *document) means(text string) bool {
	other, err := parseDocument(text)
	return err == nil && other.root.Source() == d.root.Source()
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
