package plan

import (
	"fmt"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Scalar reads which number the layer shows of its field: a component, or a derived quantity.
// The layer's colour map then shows the same number, unless it is told otherwise.
func (r *LayerReader) Scalar(field *scene.Buffer) scene.Scalar {
	s := r.readScalar(r.Node, field)
	r.shown = &s
	return s
}

// readScalar reads the keys component and quantity of the table n.
func (r *LayerReader) readScalar(n *tomldoc.Node, b *scene.Buffer) scene.Scalar {
	component, quantity := n.Get("component"), n.Get("quantity")
	if b == nil || r.failed {
		return scene.Scalar{}
	}
	if quantity == nil {
		return scene.Scalar{Buffer: b, Component: scene.ReadComponent(component, b)}
	}
	name := quantity.Choice("gradient", "divergence", "vorticity", "q")
	dims := len(b.Size)
	switch {
	case r.Layer.Extent.Field == nil:
		quantity.Errorf("a layer of type %s has no grid to take a %s on", r.Layer.Type, name).Try("Compute it in a kernel, and colour by that buffer.")
	case name == "q" && dims != 3:
		quantity.Errorf("the Q-criterion needs a 3D field, and %s is %s", b.Name, r.describe(b)).Try(`In 2D, use quantity = "vorticity".`)
	case name != "gradient" && b.Type.Width < dims:
		quantity.Errorf("%s needs vectors of %d, and %s is %s", name, dims, b.Name, r.describe(b)).Try(`Name the velocity, or use quantity = "gradient".`)
	default:
		picked := scene.ReadComponent(component, componentsOf(name, b))
		return scene.Scalar{Buffer: r.differentiate(b, name, picked)}
	}
	r.failed = true
	return scene.Scalar{}
}

// componentsOf describes, as a buffer, what the key component picks from. A gradient is taken of one
// component of the field. For the other quantities it picks from the result.
func componentsOf(quantity string, field *scene.Buffer) *scene.Buffer {
	switch {
	case quantity == "gradient":
		return field
	case quantity == "vorticity" && len(field.Size) == 3:
		return &scene.Buffer{Name: "the vorticity", Type: elem.Type{Scalar: elem.Float, Width: 3}}
	}
	return &scene.Buffer{Name: "the " + quantity, Type: float1}
}

// differentiate plans a derived quantity of a field, in the units of the layer's bounds.
func (r *LayerReader) differentiate(field *scene.Buffer, quantity string, c scene.Component) *scene.Buffer {
	out := r.Scratch(fmt.Sprintf("%s %s of %s", quantity, c, field.Name), float1, field.Size...)
	call := NewCall("quantity.cl").WithField(field, r.Layer.Extent.Box).Reads("source", field).
		Define("QUANTITY", quantity).Define("SOURCE_COMPONENT", int(c)).With("out", out)
	r.Compute([]*scene.Buffer{out}, call.ForKernel("differentiate", field.Size, 64, 2))
	return out
}

// AutoRange returns a buffer of one float4, whose z and w are the ends of an automatic range of s.
// The range is exact in the first frame, and after that moves only when it has to.
// Layers that show the same number share it.
func (r *LayerReader) AutoRange(s scene.Scalar, log bool) *scene.Buffer {
	name, counted := fmt.Sprintf("range of %s.%s", s.Name, s.Component), finiteValues
	if log {
		name, counted = "log "+name, positiveValues
	}
	planned := r.planner.findPrivate(name) != nil
	out := r.Shared(name, float4, formula.Const(1))
	if planned || r.Blind() {
		return out
	}
	count := s.Len()
	if r.Layer.Extent.Field != nil { // A field shows only its first plane.
		count = count.Map(func(n float64) float64 { return n / float64(max(s.Planes, 1)) })
	}
	exact := r.planner.deriveSummary(summary{
		name: "summary for the " + name, pos: r.Layer.Pos, of: s, filter: counted, sumType: elem.Float,
		first: formula.Const(0), count: count,
	})
	call := NewCall("steady.cl").With("summary", exact).With("range", out).With("logarithmic", log).With("now", scene.BuiltinValue("step"))
	r.Compute([]*scene.Buffer{out}, call.ForKernel("steady", Items(1)))
	return out
}

// ParticleSize is a size that may differ for each particle. It is Scale, times By if that has a buffer.
type ParticleSize struct {
	Scale *formula.Formula
	By    scene.Scalar
}

// ParticleSize reads a number, a buffer, or { by, component, scale }, for the particles at positions.
func (r *LayerReader) ParticleSize(key string, fallback float64, positions *scene.Buffer) ParticleSize {
	n := r.Node.Get(key)
	switch {
	case n.IsTable():
		defer n.Done()
		by := positions
		if name := n.Get("by"); name != nil {
			by = r.matchingBuffer(name, positions)
		}
		scale := r.planner.reader.Number(n.Get("scale"), 1)
		return ParticleSize{Scale: scale, By: r.readScalar(n, by)}
	case r.IsBuffer(n):
		by := r.matchingBuffer(n, positions)
		return ParticleSize{Scale: formula.Const(1), By: r.readScalar(nil, by)}
	}
	return ParticleSize{Scale: r.Number(key, fallback)}
}

// matchingBuffer returns the buffer that n names, which must have an element for each of source's.
func (r *LayerReader) matchingBuffer(n *tomldoc.Node, source *scene.Buffer) *scene.Buffer {
	isField := r.Layer.Extent.Field != nil
	b := r.BufferAt(n, Want{Text: "a buffer of scalars, or of vectors of up to 4", Widths: []int{1, 2, 3, 4}, Images: isField || source == nil})
	if b == nil || source == nil {
		return nil
	}
	vars := r.planner.plan.TypicalVars()
	matches := b.Len().Value(vars) == source.Len().Value(vars)
	if isField {
		matches = len(b.Size) == len(source.Size) && scene.Vec3(b.Extent(), vars) == scene.Vec3(source.Extent(), vars)
	}
	if !matches || b.PerView() != source.PerView() {
		n.Errorf("%s, %s, does not go with %s, %s", b.Name, r.describe(b), source.Name, r.describe(source)).Try("Give both the same size.")
		r.failed = true
		return nil
	}
	return b
}
