package plan

import (
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// AlphaCheck finds a layer that has colours and is invisible, since its buffer's alpha was never set.
type AlphaCheck struct {
	Of     *scene.Buffer
	Packed bool // Each element is RGBA in one integer.

	// Found holds two uints. The first is 1 once any element has had an alpha, and the second once any
	// has had a colour. No frame needs it, so its kernel runs only when it is read.
	Found *scene.Buffer
}

// opaqueColor reads the table { rgb = "NAME" }, which takes a buffer's colours without their alpha.
func (r *LayerReader) opaqueColor(table *tomldoc.Node, source *scene.Buffer) Color {
	defer table.Done()
	name := table.Get("rgb")
	c := r.DirectColor(name, r.matchingBuffer(name, source))
	c.NoAlpha = true
	return c
}

// checkAlpha plans the layer's AlphaCheck, if the colour has an alpha from a buffer. It returns c.
func (r *LayerReader) checkAlpha(c Color) Color {
	by := c.By.Buffer
	if by == nil || r.failed || r.Blind() || by.Type.Width == 3 {
		return c
	}
	found := r.Scratch("alpha", uint1, formula.Const(2))
	call := NewCall("alpha.cl").Reads("by", by).With("found", found)
	if c.Packed() {
		call.Define("BY_LOAD(i, absent)", "LOAD_PACKED(by, i, absent)")
	}
	r.Compute([]*scene.Buffer{found}, call.ForKernel("look", by.Size))
	r.Layer.Alpha = &AlphaCheck{Of: by, Packed: c.Packed(), Found: found}
	return c
}
