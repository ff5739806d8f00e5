package scene

import (
	"strconv"

	"tandem/internal/scene/tomldoc"
)

// Window is one view of the simulation.
type Window struct {
	Title  string
	Size   [2]int // It is zero for the default size.
	Camera Camera

	// LayerIndices are the places of its layers in Scene.Layers, hidden ones included.
	LayerIndices []int
	// CameraPath is the path of keys at which its camera is written, or would be.
	CameraPath []string
}

func (l *loader) readWindows(list, camera *tomldoc.Node) {
	defaults := Window{Title: l.scene.Title, Camera: l.readCamera(camera), CameraPath: []string{"camera"}}
	for i := range l.scene.Layers {
		defaults.LayerIndices = append(defaults.LayerIndices, i)
	}
	for i, n := range list.List() {
		n = n.Table()
		w := defaults
		w.Title = n.Get("title").Text(w.Title)
		w.Size = l.readPixels(n.Get("size"))
		ownCamera := n.Get("camera")
		if ownCamera != nil {
			w.Camera = l.readCamera(ownCamera)
		}
		if ownCamera != nil || len(list.List()) > 1 {
			w.CameraPath = []string{"windows", strconv.Itoa(i), "camera"}
		}
		if names := n.Get("layers"); names != nil {
			w.LayerIndices = l.readLayerNames(names)
		}
		n.Done()
		l.scene.Windows = append(l.scene.Windows, &w)
	}
	if l.scene.Windows == nil {
		l.scene.Windows = []*Window{&defaults}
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
