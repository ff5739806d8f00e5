package inherit

import (
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// Reader parses a child's text, shows the document to beforeMerge, and merges it with its parents.
type Reader func(text string, beforeMerge func(own *tomldoc.Node)) (merged *tomldoc.Node, err error)

// Apply is tomldoc.Apply for the text of a child, with an edit whose path is that of the merged
// document. It writes the least into the child that gives the merged document the change.
func Apply(text string, read Reader, edit tomldoc.Edit) (string, error) {
	c, err := readChild(text, read)
	if err != nil {
		return "", err
	}
	return c.apply(edit)
}

// child is one version of a child's text.
type child struct {
	text        string
	read        Reader
	own, merged *tomldoc.Node
	// layers are the nodes in merged of the text's own layers, in the text's order.
	layers []*tomldoc.Node
}

func readChild(text string, read Reader) (*child, error) {
	c := &child{text: text, read: read, own: tomldoc.Parse("", text, new(fault.List))}
	var err error
	c.merged, err = read(text, func(own *tomldoc.Node) {
		own.Peek("layers").MakeList()
		c.layers = slices.Clone(own.Peek("layers").List())
	})
	return c, err
}

func (c *child) apply(edit tomldoc.Edit) (string, error) {
	switch {
	case edit.Op == tomldoc.Add || edit.Op == tomldoc.Rewrite:
		return tomldoc.Apply(c.text, edit)
	case edit.Shifts() && len(edit.Path) == 2 && edit.Path[0] == "layers" && c.merged.At(edit.Path) != nil:
		return c.rearrange(edit)
	case edit.Value == "":
		return c.unset(edit.Path)
	}
	if was := c.merged.At(edit.Path); was != nil && was.Source() == edit.Value {
		return c.text, nil
	}
	text, path, err := c.makeRoom(edit.Path)
	if err != nil {
		return "", err
	}
	if err := c.become(tomldoc.Apply(text, tomldoc.Edit{Path: path, Value: edit.Value})); err != nil {
		return "", err
	}
	return c.dropInherited(edit)
}

// dropInherited follows an edit that has set a table, which has been merged with the parent's. It
// cancels the keys that only the parent gives.
func (c *child) dropInherited(edit tomldoc.Edit) (string, error) {
	wanted, merged := tomldoc.ParseValue("", "", edit.Value, new(fault.List)), c.merged.At(edit.Path)
	if !wanted.IsTable() || !merged.IsTable() {
		return c.text, nil
	}
	for _, item := range merged.Items {
		if wanted.Peek(item.Key) != nil {
			continue
		}
		if err := c.become(c.unset(append(slices.Clone(edit.Path), item.Key))); err != nil {
			return "", err
		}
	}
	return c.text, nil
}

// ownPath returns the path in the child's text for one in the merged document. It is nil for a path
// into an entry of a list that the child does not mention.
func (c *child) ownPath(path []string) []string {
	if len(path) < 2 {
		return path
	}
	list, entry := c.merged.Peek(path[0]), c.merged.At(path[:2])
	param := path[:len(path)-1]
	isParam := len(param) == 2 && param[0] == "params" || len(param) == 1 && isReservedParam(param[0])
	switch {
	case isParam && path[len(param)] == "value" && !c.own.At(param).IsTable():
		return param
	case !list.IsArray() || entry == nil:
		return path
	case path[0] != "layers" && c.own.Peek(path[0]) == nil:
		return nil
	case path[0] != "layers":
		return path
	case !slices.Contains(c.layers, entry):
		return nil
	case !c.own.Peek("layers").IsArray(): // The one layer is written as a plain table.
		return slices.Concat(path[:1], path[2:])
	}
	return slices.Concat([]string{"layers", strconv.Itoa(slices.Index(c.layers, entry))}, path[2:])
}

// makeRoom returns the text with the entry that a path leads into, and the path in that text. An
// inherited layer gets an entry with its name. Any other list can only be replaced, so it is copied.
func (c *child) makeRoom(path []string) (text string, own []string, err error) {
	text, own = c.text, c.ownPath(path)
	if own != nil {
		return text, own, nil
	}
	entries := c.merged.Peek(path[0]).Items
	own = path
	if path[0] == "layers" {
		entries = []*tomldoc.Node{tomldoc.Parse("", "name = "+tomldoc.Quote(nameOf(c.merged.At(path[:2]))), new(fault.List))}
		own = slices.Concat([]string{"layers", strconv.Itoa(len(c.layers))}, path[2:])
	}
	for _, entry := range entries {
		text, err = tomldoc.Append(text, path[0], entry)
		if err != nil {
			return "", nil, err
		}
	}
	return text, own, nil
}

// unset takes a key out of the child's text. If the parent's value then shows, it cancels that too.
func (c *child) unset(path []string) (string, error) {
	isLayer, was := len(path) == 2 && path[0] == "layers", c.merged.At(path)
	if own := c.ownPath(path); own != nil && c.own.At(own) != nil {
		text, err := tomldoc.Apply(c.text, tomldoc.Edit{Path: own})
		if err != nil {
			return "", err
		}
		c, err = readChild(text, c.read)
		if err != nil {
			return "", err
		}
	}
	last := len(path) - 1
	switch {
	case last < 0 || c.merged.At(path) == nil:
		return c.text, nil
	case isLayer && !c.inherits(nameOf(was), path): // Another layer has moved up.
		return c.text, nil
	case path[last] == "visible": // This says the same more plainly.
		return c.apply(tomldoc.Edit{Path: path, Value: "true"})
	case last > 0 && path[0] != "layers" && c.merged.Peek(path[0]).IsArray():
		text, own, err := c.makeRoom(path)
		if err != nil {
			return "", err
		}
		return tomldoc.Apply(text, tomldoc.Edit{Path: own})
	}
	names := slices.Clone(path)
	if last > 0 && path[0] == "layers" {
		names[1] = nameOf(c.merged.At(path[:2]))
	}
	var items []string
	for _, item := range c.own.Peek("remove").List() {
		items = append(items, item.Source())
	}
	items = append(items, tomldoc.Quote(strings.Join(names, ".")))
	return tomldoc.Apply(c.text, tomldoc.Edit{Path: []string{"remove"}, Value: "[" + strings.Join(items, ", ") + "]"})
}

// inherits reports whether the layer at a path has a name, and comes from the parent.
func (c *child) inherits(name string, path []string) bool {
	layer := c.merged.At(path)
	return nameOf(layer) == name && !slices.Contains(c.layers, layer)
}
