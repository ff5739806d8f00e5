package scene

import (
	"fmt"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Scalar is one number for each element of a buffer.
type Scalar struct {
	*Buffer
	Component Component
}

// Scalar reads which number the layer shows of its field: a component, or a derived quantity.
// Its colour map then shows the same, unless told otherwise.
func (r *LayerReader) Scalar(field *Buffer) Scalar {
	s := r.readScalar(r.Node, field)
	r.scalar = &s
	return s
}

func (r *LayerReader) readScalar(n *tomldoc.Node, b *Buffer) Scalar {
	component, quantity := n.Get("component"), n.Get("quantity")
	if b == nil || r.failed {
		return Scalar{}
	}
	if quantity == nil {
		return Scalar{b, readComponent(component, b)}
	}
	name, dims := quantity.Choice("gradient", "divergence", "vorticity", "q"), len(b.Size)
	of := b
	if name == "vorticity" && dims == 3 {
		of = &Buffer{Name: "the vorticity", Type: elem.Type{Scalar: elem.Float, Width: 3}}
	} else if name != "gradient" {
		of = &Buffer{Name: "the " + name, Type: elem.Type{Scalar: elem.Float, Width: 1}}
	}
	switch {
	case r.Layer.Extent.Field == nil:
		quantity.Errorf("a layer of type %s has no grid to take a %s on", r.Layer.Type, name).Try("Compute it in a kernel, and colour by that buffer.")
	case name == "q" && dims != 3:
		quantity.Errorf("the Q-criterion needs a 3D field, and %s is %s", b.Name, r.l.describe(b)).Try(`In 2D, use quantity = "vorticity".`)
	case name != "gradient" && b.Type.Width < dims:
		quantity.Errorf("%s needs vectors of %d, and %s is %s", name, dims, b.Name, r.l.describe(b)).Try(`Name the velocity, or use quantity = "gradient".`)
	default:
		return Scalar{Buffer: r.differentiate(b, name, readComponent(component, of))}
	}
	r.failed = true
	return Scalar{}
}

// differentiate plans a derived quantity of a field, in the units of the layer's bounds.
func (r *LayerReader) differentiate(field *Buffer, quantity string, c Component) *Buffer {
	out := r.Scratch(fmt.Sprintf("%s %s of %s", quantity, c, field.Name), elem.Type{Scalar: elem.Float, Width: 1}, field.Size...)
	call := NewCall("quantity.cl").Field(field, r.Layer.Extent.Box).Reads("source", field).
		Define("QUANTITY", quantity).Define("SOURCE_COMPONENT", int(c)).With("out", out)
	r.Compute([]*Buffer{out}, call.Of("differentiate", field.Size, 64, 2))
	return out
}

func (c Component) String() string {
	if c == Length {
		return "length"
	}
	return "xyzw"[c : c+1]
}

// Range is an automatic range of s: a buffer of one float4 that ends in the least and the
// greatest. It is exact in the first picture, and after that moves only when it has to.
func (r *LayerReader) Range(s Scalar, log bool) *Buffer {
	name := fmt.Sprintf("range of %s.%s", s.Name, s.Component)
	if log {
		name = "log " + name
	}
	known := slices.ContainsFunc(r.l.scene.Buffers, func(b *Buffer) bool { return b.Private && b.Name == name })
	out := r.Shared(name, elem.Type{Scalar: elem.Float, Width: 4}, formula.Const(1))
	if known || r.l.options.Blind {
		return out
	}
	plan := summary{name: "summary for the " + name, pos: r.Layer.Pos, of: s.Buffer, component: s.Component, counts: countFinite, in: elem.Float}
	if log {
		plan.counts = countPositive
	}
	if plan.first, plan.count = formula.Const(0), s.Len(); r.Layer.Extent.Field != nil {
		plan.count = plan.count.Map(func(n float64) float64 { return n / float64(max(s.Planes, 1)) }) // a field shows its first plane
	}
	call := NewCall("steady.cl").With("summary", r.l.summarise(plan)).With("range", out).With("logarithmic", log).With("now", BuiltinValue("step"))
	r.Compute([]*Buffer{out}, call.Of("steady", []*formula.Formula{formula.Const(1)}))
	return out
}

// Measure is a size that may differ for each particle: Scale, times By where that is set.
type Measure struct {
	Scale *formula.Formula
	By    Scalar
}

// Measure reads a number, a buffer, or { by, component, scale }, for the particles at positions.
func (r *LayerReader) Measure(key string, fallback float64, positions *Buffer) Measure {
	n := r.Node.Get(key)
	switch {
	case n.IsTable():
		defer n.Done()
		by := positions
		if name := n.Get("by"); name != nil {
			by = r.companion(name, positions)
		}
		return Measure{r.scope().number(n.Get("scale"), 1), r.readScalar(n, by)}
	case r.IsBuffer(n):
		return Measure{formula.Const(1), r.readScalar(nil, r.companion(n, positions))}
	}
	return Measure{Scale: r.Number(key, fallback)}
}

// companion is the buffer that n names, which must have an element for each of source's.
func (r *LayerReader) companion(n *tomldoc.Node, source *Buffer) *Buffer {
	isField := r.Layer.Extent.Field != nil
	by := r.Suited(n, Want{Text: "a buffer of scalars, or of vectors of up to 4", Widths: []int{1, 2, 3, 4}, Images: isField || source == nil})
	if by == nil || source == nil {
		return nil
	}
	vars := r.l.typicalVars()
	matches := by.Len().Value(vars) == source.Len().Value(vars)
	if isField {
		matches = len(by.Size) == len(source.Size) && Vec3(by.Extent(), vars) == Vec3(source.Extent(), vars)
	}
	if !matches || by.PerView() != source.PerView() {
		n.Errorf("%s, %s, does not go with %s, %s", by.Name, r.l.describe(by), source.Name, r.l.describe(source)).Try("Give both the same size.")
		r.failed = true
		return nil
	}
	return by
}
