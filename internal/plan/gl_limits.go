package plan

import (
	"cmp"
	"math"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// maxVertices is the most that one call of OpenGL draws.
const maxVertices = math.MaxInt32

// Fetch says that a layer's shaders read a buffer by index, through a buffer texture.
type Fetch struct {
	Buffer *scene.Buffer
	Texels int // Each element is so many texels.

	FirstPlane bool // Its other planes are not read.
	// If When is set, the buffer is fetched only in views where that is not 0.
	When *formula.Formula
}

// TexelLimit is the most texels that a shader reads of a buffer. Where there is no driver to ask, it is
// that of NVIDIA's and Intel's. It is never so high that six vertices for each would be too many.
func (o Options) TexelLimit() int { return min(cmp.Or(o.BufferTexels, 1<<27), 1<<28) }

// TexelLimit is that of the plan's options.
func (r *LayerReader) TexelLimit() int { return r.planner.options.TexelLimit() }

// fetches declares that shaders read b in place, as so many texels for each element.
func (r *LayerReader) fetches(b *scene.Buffer, texels int) {
	if r.Blind() {
		return
	}
	if !slices.Contains(r.Layer.Draws, b) {
		r.Layer.Draws = append(r.Layer.Draws, b)
	}
	if b.Format == nil {
		r.Layer.Fetches = append(r.Layer.Fetches, Fetch{Buffer: b, Texels: texels})
	}
}

// DrawsIndices is like Draws for integers that a shader reads one by one. For nil it does nothing.
func (r *LayerReader) DrawsIndices(b *scene.Buffer) {
	if b != nil {
		r.fetches(b, b.Type.Lanes())
	}
}

// FetchesOnlyWhen says that b, which Draws has just given, otherwise feeds a vertex attribute.
func (r *LayerReader) FetchesOnlyWhen(b *scene.Buffer, when *formula.Formula) {
	if i := slices.Index(r.Layer.Fetches, Fetch{Buffer: b, Texels: 1}); i >= 0 {
		r.Layer.Fetches[i].When = when
	}
}

// FetchesFirstPlanes says that the layer reads only the first plane of each buffer that it has declared.
func (r *LayerReader) FetchesFirstPlanes() {
	for i := range r.Layer.Fetches {
		r.Layer.Fetches[i].FirstPlane = true
	}
}

// DrawsVertices refuses a number of vertices that OpenGL cannot draw, as it is before the run starts.
func (r *LayerReader) DrawsVertices(count *formula.Formula, remedy string) {
	if n := r.AtStart(count); n > maxVertices && !r.Blind() {
		r.overLimit(fault.Machinef("this layer has %.0f vertices, and OpenGL draws at most %d", n, maxVertices).Try("%s", remedy))
	}
}

// checkFetches refuses the buffers that are too long for a layer's shaders, given a view's variables.
func (p *Plan) checkFetches(layer *Layer, vars formula.Vars) error {
	var errs fault.List
	for _, f := range layer.Fetches {
		if f.When != nil && f.When.Value(vars) == 0 {
			continue
		}
		elements := int(f.Buffer.Len().Value(vars))
		if f.FirstPlane {
			elements /= max(f.Buffer.Planes, 1)
		}
		if err := CheckTexels(f.Buffer, elements, f.Texels, p.texelLimit); err != nil {
			errs.Add(fault.Locate(err, layer.Pos))
		}
	}
	return errs.Err()
}

// CheckTexels refuses a buffer of so many elements, of so many texels each, if that is over the limit.
func CheckTexels(b *scene.Buffer, elements, texels, limit int) error {
	if elements*texels <= limit {
		return nil
	}
	return fault.Machinef("%s has %d elements, and OpenGL here reads at most %d of such a buffer", b.Name, elements, limit/texels).
		Try(`Draw a smaller buffer that a [[derive]] pass fills. Points with method = "splat", spheres and the layers of fields have no such limit.`)
}
