package plan

import (
	"slices"

	"tandem/internal/scene"
)

// Window is a window of the scene, with its planned views.
type Window struct {
	scene.Window

	Views  []*View  // There is at least one. Later ones lie over earlier ones.
	Listed []*Layer // These are the layers of all its views, each once, with the hidden ones.
}

// View is a view of the scene, with its planned layers.
type View struct {
	scene.View

	Layers []*Layer // These are drawn.
	Listed []*Layer // These include the hidden layers.

	// Drawing is the result of LayerTypes.View. Only package render looks inside.
	Drawing any
	// Work holds the buffers that this view adds to those of its layers.
	Work      []*Layer
	Handovers []Handover

	FindsFloor bool // Its floor lies under the data, which must therefore be measured.
	Reaches    bool // Its pixels depend on others as far away as Reach says.
	SmallTiles bool // It needs hundreds of bytes for each pixel, so a large picture is tiled sooner.

	users map[*scene.Buffer][]*Layer // This is the plan's map.
}

func (p *planner) planWindows() {
	for _, declared := range p.plan.Scene.Windows {
		w := &Window{Window: *declared}
		for _, view := range declared.Views {
			w.add(p.planView(view))
		}
		p.plan.Windows = append(p.plan.Windows, w)
	}
}

func (p *planner) planView(declared *scene.View) *View {
	v := &View{View: *declared, users: p.plan.users}
	for _, i := range declared.LayerIndices {
		layer := p.plan.Layers[i]
		v.Listed = append(v.Listed, layer)
		if !layer.Hidden {
			v.Layers = append(v.Layers, layer)
		}
	}
	p.planViewWork(v)
	return v
}

func (w *Window) add(v *View) {
	w.Views = append(w.Views, v)
	for _, layer := range v.Listed {
		if !slices.Contains(w.Listed, layer) {
			w.Listed = append(w.Listed, layer)
		}
	}
}

// Has reports whether the view needs b. It needs all buffers but those that serve only layers that it does not draw.
func (v *View) Has(b *scene.Buffer) bool {
	users := v.users[b]
	uses := func(layer *Layer) bool {
		return slices.Contains(users, layer) || slices.Contains(layer.Ranges, b) // A colour bar shows another layer's range.
	}
	return users == nil || slices.ContainsFunc(v.Layers, uses) || slices.ContainsFunc(v.Work, uses)
}
