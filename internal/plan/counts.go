package plan

import (
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// DrawnCount reads the key count: how many of its points, spheres, segments or triangles the layer draws in a frame.
// The result is a whole number from 0 to all. Without the key it is all itself.
func (r *LayerReader) DrawnCount(all *formula.Formula) *formula.Formula {
	if r.Node.Get("count") == nil {
		return all
	}
	stated := r.Number("count", 0)
	if count := r.AtStart(stated); stated.Needs == 0 && !(count >= 0) {
		r.Node.Get("count").Errorf("count is %v", count).Try("Give how many to draw, from 0 on.")
	}
	r.Layer.Counted = true
	return formula.AtMost(stated, all)
}

// CountLive returns the number of b's elements that there are to draw. Where b follows frames that
// differ in length, those are the first ones, and it marks the layer as Counted.
func (r *LayerReader) CountLive(b *scene.Buffer) *formula.Formula {
	live := b.LiveCount()
	if live == nil {
		return b.Len()
	}
	r.Layer.Counted = true
	return live
}

// ShowsFirst declares that the layer shows only so many of its positions, if it is Counted.
// The colour range and the camera's fit that are planned after it then leave out the others, which may hold anything.
func (r *LayerReader) ShowsFirst(count *formula.Formula) {
	if r.Layer.Counted {
		r.shownLen = count
	}
}

// Shown returns how many elements the layer shows of its positions, or of a buffer that goes with them.
func (r *LayerReader) Shown(b *scene.Buffer) *formula.Formula {
	if r.shownLen != nil {
		return r.shownLen
	}
	return b.Len()
}

// ownIfCounted makes the name of a buffer that layers share this layer's own, if it shows fewer elements than they may.
func (r *LayerReader) ownIfCounted(name string) string {
	if r.shownLen != nil {
		return r.label + " " + name
	}
	return name
}

// IsCompacted reports whether the steps move the elements of b to other indices as particles die.
func (r *LayerReader) IsCompacted(b *scene.Buffer) bool {
	return scene.Compacts(r.planner.plan.Scene.Step, b)
}
