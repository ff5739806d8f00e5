package render

import (
	"tandem/internal/plan"
	"tandem/internal/scene/formula"
)

// clippable gives a type of layer the key clip.
func clippable(read func(*plan.LayerReader) []drawing) func(*plan.LayerReader) []drawing {
	return func(r *plan.LayerReader) []drawing {
		r.Layer.Clip = readClip(r)
		return read(r)
	}
}

// readClip reads a plane, a box or both. It returns nil if the layer has no clip.
func readClip(r *plan.LayerReader) *plan.Clip {
	const example = `As in: clip = { normal = "x", at = 0 }, or clip = { bounds = [[0, 0, 0], [1, 1, 1]] }`
	n := r.Node.Get("clip")
	if n == nil {
		return nil
	}
	if !n.IsTable() {
		n.Errorf("clip must be a table").Try(example)
		return nil
	}
	defer n.Done()
	box, caps := r.Box(n.Get("bounds")), n.Get("caps").Bool(true)
	var normal, at *formula.Formula
	if n.Get("normal") != nil || n.Get("at") != nil {
		normal = unitVector(readNormal(r, n.Need("normal", `"x"`)))
		at = r.Vector(n.Need("at", "0"), 1, 1)
	} else if n.Get("bounds") == nil {
		n.Errorf("clip has neither a plane nor bounds").Try(example)
	}
	if at == nil {
		normal = nil
	}
	return r.NewClip(box, normal, at, caps)
}
