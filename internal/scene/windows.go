package scene

import (
	"slices"
	"strconv"

	"tandem/internal/scene/tomldoc"
)

// Window is one view of the simulation.
type Window struct {
	Title  string
	Size   [2]int // zero for the default
	Layers []*Layer
	Camera Camera
	Listed []*Layer // with the hidden ones

	CameraPath []string // where its camera is written, or would be
}

// Occlusion is the image through which the window's translucent kernels learn the depth of its
// opaque layers, or nil where it does not have both.
func (w *Window) Occlusion() *Buffer {
	for _, layer := range w.Layers {
		if layer.Behind != nil && slices.ContainsFunc(w.Layers, func(l *Layer) bool { return l.Opaque }) {
			return layer.Behind
		}
	}
	return nil
}

// Has reports whether a view in this window needs b.
func (w *Window) Has(b *Buffer) bool {
	return b.Layers == nil || slices.ContainsFunc(b.Layers, func(l *Layer) bool { return slices.Contains(w.Layers, l) })
}

func (l *loader) readWindows(list, camera *tomldoc.Node) {
	common := Window{Title: l.scene.Title, Layers: l.scene.Layers, Camera: l.readCamera(camera), CameraPath: []string{"camera"}}
	for i, n := range list.List() {
		n = n.Table()
		w := common
		w.Title, w.Size = n.Get("title").Text(w.Title), l.readPixels(n.Get("size"))
		own := n.Get("camera")
		if own != nil {
			w.Camera = l.readCamera(own)
		}
		if own != nil || len(list.List()) > 1 {
			w.CameraPath = []string{"windows", strconv.Itoa(i), "camera"}
		}
		if names := n.Get("layers"); names != nil {
			w.Layers = l.readLayerNames(names)
		}
		n.Done()
		l.scene.Windows = append(l.scene.Windows, &w)
	}
	if l.scene.Windows == nil {
		l.scene.Windows = []*Window{&common}
	}
	for _, w := range l.scene.Windows {
		w.Listed, w.Layers = w.Layers, slices.DeleteFunc(slices.Clone(w.Layers), func(layer *Layer) bool { return layer.Hidden })
	}
}

func (l *loader) readPixels(n *tomldoc.Node) (size [2]int) {
	values := l.ints(n, 2, 1, "the picture's size")
	if len(values) == 1 {
		n.Errorf("size takes a width and a height").Try("As in: size = [1280, 720]")
		return size
	}
	copy(size[:], values)
	return size
}

func (l *loader) readLayerNames(list *tomldoc.Node) []*Layer {
	var layers []*Layer
	for _, n := range list.List() {
		name := n.Text("")
		if layer := l.layerNamed(name); layer != nil && name != "" {
			layers = append(layers, layer)
			continue
		}
		var names []string
		for _, layer := range l.scene.Layers {
			if layer.Name != "" {
				names = append(names, layer.Name)
			}
		}
		n.Errorf("no layer is named %q", name).Suggest(name, "named layers", names)
	}
	return layers
}
