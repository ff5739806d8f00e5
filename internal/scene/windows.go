package scene

import (
	"slices"

	"tandem/internal/formula"
	"tandem/internal/tomldoc"
)

// Window is one view of the simulation.
type Window struct {
	Title  string
	Size   [2]int // zero for the default
	Layers []*Layer
	Camera Camera
}

// Has reports whether a view in this window needs b.
func (w *Window) Has(b *Buffer) bool {
	return b.Layers == nil || slices.ContainsFunc(b.Layers, func(l *Layer) bool { return slices.Contains(w.Layers, l) })
}

// Camera is a view as the scene states it. Each part may be nil, and is then chosen to fit the data.
type Camera struct {
	Eye, Target, Up, FOV *formula.Formula
}

// Light says how the layers' light becomes a picture.
type Light struct {
	Background      *formula.Formula // sRGB and alpha
	Exposure, Bloom *formula.Formula
	Filmic          bool
}

func (l *loader) readLight(root *tomldoc.Node) {
	s, n := l.perFrame(), root.Get("light").Table()
	defer n.Done()
	light := Light{
		Background: s.color(root.Get("background")),
		Exposure:   s.number(n.Get("exposure"), 1),
		Bloom:      s.number(n.Get("bloom"), 0),
		Filmic:     n.Get("tonemap").Choice("none", "filmic") == "filmic",
	}
	if light.Background == nil {
		light.Background = formula.Const(0, 0, 0, 1)
	}
	l.scene.Light = light
}

func (l *loader) readWindows(list, camera *tomldoc.Node) {
	common := Window{Title: l.scene.Title, Layers: l.scene.Layers, Camera: l.readCamera(camera)}
	for _, n := range list.List() {
		n = n.Table()
		w := common
		w.Title, w.Size = n.Get("title").Text(w.Title), l.readPixels(n.Get("size"))
		if own := n.Get("camera"); own != nil {
			w.Camera = l.readCamera(own)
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

// readCamera takes values that may follow the clock, for a camera that moves by itself.
func (l *loader) readCamera(n *tomldoc.Node) Camera {
	n = n.Table()
	defer n.Done()
	s := scope{loader: l, allow: formula.Clock}
	c := Camera{Eye: s.vector(n.Get("eye"), 3, 3), Target: s.vector(n.Get("target"), 3, 3), Up: s.vector(n.Get("up"), 3, 3), FOV: s.scalar(n.Get("fov"))}
	vars := l.scene.start
	if c.FOV != nil && !(c.FOV.Value(vars) > 0 && c.FOV.Value(vars) < 180) {
		n.Get("fov").Errorf("fov is %v", c.FOV.Value(vars)).Try("It is the vertical angle in degrees, between 0 and 180.")
	}
	if c.Eye != nil && c.Target != nil && Vec3(c.Eye, vars) == Vec3(c.Target, vars) {
		n.Get("eye").Errorf("eye and target are the same point").Try("Move the eye away from the target.")
	}
	if c.Up != nil && Vec3(c.Up, vars) == [3]float64{} {
		n.Get("up").Errorf("up has no direction").Try("As in: up = [0, 1, 0]")
	}
	return c
}

// Vec3 evaluates a formula's first three components.
func Vec3(f *formula.Formula, vars formula.Vars) [3]float64 {
	return [3]float64{f.At(vars, 0), f.At(vars, 1), f.At(vars, 2)}
}
