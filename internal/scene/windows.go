package scene

import (
	"strconv"

	"tandem/internal/scene/tomldoc"
)

// Window is a window on the screen, or a picture in a file.
type Window struct {
	Title string
	Size  [2]int  // It is zero for the default size.
	Views []*View // There is at least one. Later ones lie over earlier ones.
}

// readWindows reads [[windows]], and the [camera] and [[views]] at the top of the file, which stand in for a window's own.
func (l *loader) readWindows(root *tomldoc.Node) {
	all := View{Area: wholeArea(), Camera: l.readCamera(root.Get("camera")), CameraPath: []string{"camera"}}
	for i := range l.scene.Layers {
		all.LayerIndices = append(all.LayerIndices, i)
	}
	entries, topViews := root.Get("windows").List(), root.Get("views")
	if len(entries) == 0 {
		entries = []*tomldoc.Node{nil} // The scene has one window, which states nothing.
	}
	if topViews != nil && len(entries) > 1 {
		topViews.Errorf("[[views]] splits a scene's only window, and this scene has %d", len(entries)).
			Try("Write [[windows.views]] below the [[windows]] entry that is to be split.")
		topViews = nil
	}
	for i, n := range entries {
		n = n.Table()
		w := &Window{Title: n.Get("title").Text(l.scene.Title), Size: l.readPixels(n.Get("size"))}
		whole, path := all, []string{"windows", strconv.Itoa(i)}
		l.readLayersAndCamera(&whole, n, path, len(entries) == 1)
		ownViews := n.Get("views")
		if ownViews != nil && topViews != nil {
			topViews.Errorf("the window is split twice: here, and by [[windows.views]] on line %d", ownViews.Pos.Line).
				Try("Write all its views as [[views]], or all as [[windows.views]].")
		}
		if ownViews != nil {
			w.Views = l.readViews(ownViews, append(path, "views"), whole)
		} else {
			w.Views = l.readViews(topViews, []string{"views"}, whole)
		}
		n.Done()
		l.scene.Windows = append(l.scene.Windows, w)
	}
}

// readPixels reads a width and a height. They are zero if n is absent or wrong.
func (l *loader) readPixels(n *tomldoc.Node) (size [2]int) {
	values := l.fixedInts(n, 2, 1, "the picture's size")
	if len(values) == 1 {
		n.Errorf("size takes a width and a height").Try("As in: size = [1280, 720]")
		return size
	}
	copy(size[:], values)
	return size
}

// readLayerNames returns the indices of the layers that a list names.
func (l *loader) readLayerNames(list *tomldoc.Node) []int {
	var known []string
	for _, layer := range l.scene.Layers {
		if layer.Name != "" {
			known = append(known, layer.Name)
		}
	}
	var indices []int
	for _, n := range list.List() {
		name := n.Text("")
		index := l.layerIndex(name)
		if index < 0 {
			n.Errorf("no layer is named %q", name).Suggest(name, "named layers", known)
			continue
		}
		indices = append(indices, index)
	}
	return indices
}
