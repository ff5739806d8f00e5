package inherit

import (
	"slices"

	"tandem/internal/scene/tomldoc"
)

func layerNames(root *tomldoc.Node) []string { return namesIn(root.Peek("layers")) }

// views has the lists of layers in the windows and views that a child inherits because it has none of its own.
type views struct {
	lists []*tomldoc.Node
	// first is the list that the first view draws. It is nil if that view draws all layers.
	first *tomldoc.Node
}

func viewsOf(parent, child *tomldoc.Node) (v views) {
	for _, key := range []string{"views", "windows"} {
		if child.Peek(key) == nil {
			v.add(parent.Peek(key), true)
		}
	}
	return v
}

// add gathers from a list of windows or views. A view without a list of layers has that of its window.
func (v *views) add(entries *tomldoc.Node, holdsFirst bool) {
	for i, entry := range entries.List() {
		isFirst := holdsFirst && i == 0
		v.add(entry.Peek("views"), isFirst)
		list := entry.Peek("layers")
		if list == nil {
			continue
		}
		list.MakeList()
		v.lists = append(v.lists, list)
		if isFirst && v.first == nil {
			v.first = list
		}
	}
}

// update makes the lists follow the layers, whose names were old and are now. A layer that is gone is
// struck out. A new one joins the first view, or nothing would draw it.
func (v views) update(old, now []string) {
	for _, list := range v.lists {
		list.SetItems(slices.DeleteFunc(list.Items, func(item *tomldoc.Node) bool {
			name, _ := item.AsText()
			return slices.Contains(old, name) && !slices.Contains(now, name)
		}))
	}
	for _, name := range now {
		if v.first != nil && !slices.Contains(old, name) {
			v.first.SetItems(append(v.first.Items, v.first.NewText(v.first.Key, name)))
		}
	}
}
