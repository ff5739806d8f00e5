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
		r.Layer.Fetches = append(r.Layer.Fetches, Fetch{b, texels})
	}
}

// DrawsIndices is like Draws for integers that a shader reads one by one. For nil it does nothing.
func (r *LayerReader) DrawsIndices(b *scene.Buffer) {
	if b != nil {
		r.fetches(b, b.Type.Lanes())
	}
}

// AsAttribute says that b, which Draws has just given, feeds a vertex attribute and is not fetched.
func (r *LayerReader) AsAttribute(b *scene.Buffer) {
	if i := slices.Index(r.Layer.Fetches, Fetch{b, 1}); i >= 0 {
		r.Layer.Fetches = slices.Delete(r.Layer.Fetches, i, i+1)
	}
}

// DrawsVertices refuses a number of vertices that OpenGL cannot draw, as it is before the run starts.
func (r *LayerReader) DrawsVertices(count *formula.Formula, remedy string) {
	if n := r.AtStart(count); n > maxVertices && !r.Blind() {
		r.Fail(fault.Machinef("this layer has %.0f vertices, and OpenGL draws at most %d", n, maxVertices).Try("%s", remedy), r.Layer.Pos)
	}
}

// CheckFetches refuses the buffers that are too long for their layers' shaders. Those that follow the
// size of a view are checked when they are drawn.
func (p *Plan) CheckFetches() error {
	var errs fault.List
	for _, layer := range p.Layers {
		for _, f := range layer.Fetches {
			if f.Buffer.PerView() {
				continue
			}
			if err := CheckTexels(f.Buffer, int(p.TypicalLen(f.Buffer)), f.Texels, p.texelLimit); err != nil {
				errs.Add(fault.Locate(err, layer.Pos))
			}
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
