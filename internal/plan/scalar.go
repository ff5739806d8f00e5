package plan

import (
	"fmt"
	"math"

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
	r.Layer.Extent.Coding = s.Coding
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
		return r.differentiate(b, name, picked)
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

// differentiate plans a derived quantity of a field, with respect to the layer's bounds.
func (r *LayerReader) differentiate(field *scene.Buffer, quantity string, c scene.Component) scene.Scalar {
	// Only a gradient is taken of a length. Any other quantity is of the field's own components.
	source := scene.Scalar{Buffer: field}
	if quantity == "gradient" {
		source.Component = c
	}
	out := r.Scratch(fmt.Sprintf("%s %s of %s", quantity, c, field.Name), elem.Type{Scalar: realType(ExactType(source)), Width: 1}, field.Size...)

	// Slopes are taken per 2^-unit of the scene, which is 32 to 64 of the narrowest cells. They are then
	// about as large as the field's values, whatever the bounds are.
	box, cells := r.Layer.Extent.Box, field.Extent()
	perLength := func(v formula.Vars, axis int) float64 {
		return cells.At(v, axis) / (box.At(v, 3+axis) - box.At(v, axis))
	}
	var coding *scene.Coding
	unit := formula.Const(0) // Doubles hold any slope as it is.
	if out.Type.Scalar == elem.Float {
		unit = Computed(func(v formula.Vars) float64 {
			densest := 0.0
			for axis := range field.Size {
				densest = max(densest, math.Abs(perLength(v, axis)))
			}
			_, exponent := math.Frexp(densest)
			return float64(exponent - 6)
		}, box, cells)
		coding = &scene.Coding{Unit: unit, Power: 1}
		if quantity == "q" {
			coding.Power = 2
		}
	}
	density := []*formula.Formula{formula.Const(0), formula.Const(0), formula.Const(0)}
	for axis := range field.Size {
		density[axis] = Computed(func(v formula.Vars) float64 { return math.Ldexp(perLength(v, axis), -int(unit.Value(v))) }, box, cells)
	}
	call := NewCall("quantity.cl").ReadsExactly("source", source).Define("SOURCE_COMPONENT", int(c)).Define("QUANTITY", quantity).
		Flag("FLOATS", ExactType(source) == elem.Float).Define("DIMS", len(field.Size)).
		With("cells", cells).With("density", formula.Join(density...)).With("out", out)
	r.Compute([]*scene.Buffer{out}, call.ForKernel("differentiate", field.Size, 64, 2))
	return scene.Scalar{Buffer: out, Coding: coding}
}

// ParticleSize is a size that may differ for each particle. It is Scale, times By if that has a buffer.
type ParticleSize struct {
	Scale *formula.Formula
	By    scene.Scalar
}

// Value returns By in units whose share is the size.
func (s ParticleSize) Value() Value { return Times(s.By, s.Scale) }

// InWorld converts a size from the scene's units to the view's.
func (s ParticleSize) InWorld() ParticleSize {
	scale := s.Scale
	s.Scale = InWorld(scale)
	if s.By.Buffer != nil { // The factor alone may then be as far from 1 as the values are.
		s.Scale = InView(func(w World, v formula.Vars) float64 { return math.Ldexp(scale.Value(v), w.Exponent) }, scale)
	}
	return s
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
		e := n.Errorf("%s, %s, does not go with %s, %s", b.Name, r.describe(b), source.Name, r.describe(source)).Try("Give both the same size.")
		if b.File.IsOnCells() {
			e.Try(`%s has a value for each cell. Read both it and %s with part = "corners", and leave out the layer's indices.`, b.Name, source.Name)
		}
		r.failed = true
		return nil
	}
	return b
}
