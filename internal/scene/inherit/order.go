package inherit

import (
	"slices"

	"tandem/internal/scene/tomldoc"
)

// orderLayers puts each layer that has the key before right ahead of the one that it names.
func orderLayers(list *tomldoc.Node) {
	type move struct{ layer, next *tomldoc.Node }
	var moves []move
	for _, layer := range list.List() {
		key := layer.Delete("before")
		if key == nil || !key.NeedText() {
			continue
		}
		next, found := findNamed(list, key.Text(""))
		if !found || next.entry == layer {
			key.Errorf("no other layer is named %q", key.Text("")).Suggest(key.Text(""), "layers", namesIn(list))
			continue
		}
		moves = append(moves, move{layer, next.entry})
	}
	for range moves { // The layer that is named may itself have to move, and the other then follows it.
		for _, m := range moves {
			place{list, m.layer}.delete()
			list.SetItems(slices.Insert(list.Items, place{list, m.next}.index(), m.layer))
		}
	}
}

// rearrange raises or removes a layer. It states the order afresh, with as few keys as that takes.
func (c *child) rearrange(edit tomldoc.Edit) (string, error) {
	order := layerNames(c.merged)
	name := nameOf(c.merged.At(edit.Path))
	i := slices.Index(order, name)
	if err := c.dropOrder(); err != nil {
		return "", err
	}
	switch {
	case edit.Op == tomldoc.Set:
		order = slices.Delete(order, i, i+1)
		if err := c.become(c.unset(c.layerPath(name))); err != nil {
			return "", err
		}
	case i > 0:
		order[i-1], order[i] = order[i], order[i-1]
	}
	for i := len(order) - 2; i >= 0; i-- {
		now := layerNames(c.merged)
		if next := slices.Index(now, order[i+1]); next < 0 || slices.Index(now, order[i]) < next {
			continue
		}
		before := tomldoc.Edit{Path: append(c.layerPath(order[i]), "before"), Value: tomldoc.Quote(order[i+1])}
		if err := c.become(c.apply(before)); err != nil {
			return "", err
		}
	}
	return c.text, nil
}

// dropOrder takes the keys before out of the child's layers, with the entries that say nothing else.
func (c *child) dropOrder() error {
	var edits []tomldoc.Edit
	layers := c.own.Peek("layers")
	for i, layer := range slices.Backward(layers.List()) {
		if layer.Peek("before") == nil {
			continue
		}
		path := []string{"layers"}
		if layers.IsArray() {
			path = append(path, tomldoc.Index(i))
		}
		if len(layer.Items) > 2 || layer.Peek("name") == nil {
			path = append(path, "before")
		}
		edits = append(edits, tomldoc.Edit{Path: path})
	}
	return c.become(tomldoc.Apply(c.text, edits...))
}

// layerPath is that of a layer in the merged document.
func (c *child) layerPath(name string) []string {
	return []string{"layers", tomldoc.Index(slices.Index(layerNames(c.merged), name))}
}

// become makes c the version of the child that has a text, unless err says that there is none.
func (c *child) become(text string, err error) error {
	if err != nil {
		return err
	}
	next, err := readChild(text, c.read)
	*c = *next
	return err
}
