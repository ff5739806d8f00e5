package inherit

import (
	"slices"

	"tandem/internal/scene/tomldoc"
)

func layerNames(root *tomldoc.Node) []string { return namesIn(root.Peek("layers")) }

// viewsOf returns the windows, and the views of them, that a child inherits because it has none of its own.
func viewsOf(parent, child *tomldoc.Node) (views []*tomldoc.Node) {
	for _, key := range []string{"views", "windows"} {
		if child.Peek(key) != nil {
			continue
		}
		for _, n := range parent.Peek(key).List() {
			views = append(views, n.Peek("views").List()...)
			views = append(views, n)
		}
	}
	return views
}

// updateViews makes the lists of layers in inherited views follow the layers, whose names were old and
// are now. A layer that is gone is struck out. A new one joins the first view, or nothing would draw it.
func updateViews(views []*tomldoc.Node, old, now []string) {
	for i, view := range views {
		list := view.Peek("layers")
		if list == nil { // It draws all layers.
			continue
		}
		list.MakeList()
		list.SetItems(slices.DeleteFunc(list.Items, func(item *tomldoc.Node) bool {
			name, _ := item.AsText()
			return slices.Contains(old, name) && !slices.Contains(now, name)
		}))
		for _, name := range now {
			if i == 0 && !slices.Contains(old, name) {
				list.SetItems(append(list.Items, list.NewText(list.Key, name)))
			}
		}
	}
}
