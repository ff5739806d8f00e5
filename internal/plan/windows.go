package plan

import (
	"slices"

	"tandem/internal/scene"
)

// Window is a window of the scene, with its planned layers.
type Window struct {
	scene.Window

	Layers []*Layer // These are drawn.
	Listed []*Layer // These include the hidden layers.

	users map[*scene.Buffer][]*Layer // This is the plan's map.
}

func (p *planner) planWindows() {
	for _, declared := range p.plan.Scene.Windows {
		w := &Window{Window: *declared, users: p.plan.users}
		for _, i := range declared.LayerIndices {
			layer := p.plan.Layers[i]
			w.Listed = append(w.Listed, layer)
			if !layer.Hidden {
				w.Layers = append(w.Layers, layer)
			}
		}
		p.plan.Windows = append(p.plan.Windows, w)
	}
}

// Occlusion returns the image through which the window's translucent kernels learn the depth of its
// opaque layers. It is nil unless the window has both.
func (w *Window) Occlusion() *scene.Buffer {
	if !anyOpaque(w.Layers) {
		return nil
	}
	for _, layer := range w.Layers {
		if layer.Behind != nil {
			return layer.Behind
		}
	}
	return nil
}

// Has reports whether a view in this window needs b. It needs all buffers but those that serve only
// layers that it does not draw.
func (w *Window) Has(b *scene.Buffer) bool {
	users := w.users[b]
	return users == nil || slices.ContainsFunc(users, func(layer *Layer) bool { return slices.Contains(w.Layers, layer) })
}
