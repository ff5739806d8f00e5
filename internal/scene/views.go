package scene

import (
	"slices"
	"strconv"

	"tandem/internal/scene/tomldoc"
)

// View is a part of a window, which shows some layers through one camera.
type View struct {
	// Area has its left, bottom, right and top edges, as shares of the window.
	Area   [4]float64
	Camera Camera

	// LayerIndices are the places of its layers in Scene.Layers, hidden ones included.
	LayerIndices []int
	// LayersPath is the path of keys at which they are listed. It is nil if the view has all layers.
	LayersPath []string
	// CameraPath is the path of keys at which its camera is written, or would be.
	CameraPath []string
	// BorrowsCamera says that nothing is written there, and the camera is that of the window or the scene.
	BorrowsCamera bool
}

// readLayersAndCamera replaces the layers and the camera of v by those that a table states. The table, at
// path, is an entry of [[windows]] or [[views]]. Unless it is alone there, it saves a camera of its own.
func (l *loader) readLayersAndCamera(v *View, n *tomldoc.Node, path []string, alone bool) {
	camera := n.Get("camera")
	if camera != nil {
		v.Camera = l.readCamera(camera)
	}
	if camera != nil || !alone {
		v.CameraPath = slices.Concat(path, []string{"camera"})
		v.BorrowsCamera = camera == nil
	}
	if names := n.Get("layers"); names != nil {
		v.LayerIndices = l.readLayerNames(names)
		v.LayersPath = slices.Concat(path, []string{"layers"})
	}
}

// readViews splits whole into the views that a list, at path, states. Without any, whole is the only view.
func (l *loader) readViews(list *tomldoc.Node, path []string, whole View) []*View {
	entries := list.List()
	if len(entries) == 0 {
		return []*View{&whole}
	}
	var views, columns []*View
	for i, n := range entries {
		n = n.Table()
		v := whole
		l.readLayersAndCamera(&v, n, slices.Concat(path, []string{strconv.Itoa(i)}), len(entries) == 1)
		if area := n.Get("area"); area != nil {
			v.Area = l.readViewArea(area)
		} else {
			columns = append(columns, &v)
		}
		n.Done()
		views = append(views, &v)
	}
	for i, v := range columns {
		v.Area[0] = float64(i) / float64(len(columns))
		v.Area[2] = float64(i+1) / float64(len(columns))
	}
	return views
}

// wholeArea covers a window.
func wholeArea() [4]float64 { return [4]float64{0, 0, 1, 1} }

// readViewArea gives the whole window if n is wrong.
func (l *loader) readViewArea(n *tomldoc.Node) (area [4]float64) {
	const remedy = "It is [left, bottom, right, top], as shares of the window from 0 to 1. The right half is [0.5, 0, 1, 1]."
	edges := l.fixed().value(n)
	if edges == nil {
		return wholeArea()
	}
	if edges.Width() != len(area) {
		n.Errorf("area takes 4 numbers, and has %d", edges.Width()).Try(remedy)
		return wholeArea()
	}
	names := [4]string{"left", "bottom", "right", "top"}
	for i := range area {
		area[i] = edges.At(l.scene.start, i)
		if !(area[i] >= 0 && area[i] <= 1) {
			n.Errorf("the area's %s edge is at %v, outside the window", names[i], area[i]).Try(remedy)
			return wholeArea()
		}
	}
	for low := range 2 {
		if high := low + 2; area[low] >= area[high] {
			n.Errorf("the area is empty: its %s edge is at %v, and its %s edge at %v", names[low], area[low], names[high], area[high]).Try(remedy)
			return wholeArea()
		}
	}
	return area
}
