package plan

import (
	"fmt"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// WithSize adds the arguments of measure.h.
func (c Call) WithSize(size ParticleSize) Call {
	if size.By.Buffer != nil {
		return c.ReadsValue("sizes", size.Value())
	}
	return c.With("size", size.Scale)
}

// WithView adds the arguments of view.h, which are in the view's units.
func (c Call) WithView() Call {
	return c.With("camera", TileValue(scene.TileCameraSlot, 16)).With("window", TileValue(scene.TileSlot, 2)).With("lens", TileValue(scene.LensSlot, 16)).
		With("sun", formula.Slots(scene.SunSlot, 3, formula.View))
}

// WithField adds the arguments of field.h, for fields of b's size that fill a box of the scene.
func (c Call) WithField(b *scene.Buffer, box *formula.Formula) Call {
	corner := func(first int) *formula.Formula {
		return perView(3, func(w World, v formula.Vars, axis int) float64 {
			return w.Length(box.At(v, first+axis) - w.Origin[axis])
		}, box)
	}
	return c.Define("DIMS", len(b.Size)).With("cells", b.Extent()).With("low", corner(0)).With("high", corner(3))
}

// withExact lets the kernels compute in an ExactType. Only doubles need a device that has them.
func (c Call) withExact(exact elem.Scalar) Call {
	if exact == elem.Double {
		c.Define("DOUBLES", 1)
	}
	return c
}

// ReadsExactly is like Reads. It also defines X_EXACT as the ExactType of s, X_EXACT_LOAD(index) and
// X_EXACT_CELL(cell), which give a vector of four of that, and X_COMPONENT.
func (c Call) ReadsExactly(arg string, s scene.Scalar) Call {
	macro, exact := strings.ToUpper(arg), ExactType(s)
	c.Reads(arg, s.Buffer).withExact(exact).Define(macro+"_EXACT", exact).Define(macro+"_COMPONENT", int(s.Component))
	load, cell := macro+"_LOAD(i, 0)", macro+"_CELL(c, 0)"
	if exact != elem.Float {
		load, cell = fmt.Sprintf("LOAD_AS_%d(%s, %s, i)", s.Type.Width, exact, arg), macro+"_EXACT_LOAD(CELL_INDEX(c))"
		if s.Format != nil {
			cell = fmt.Sprintf("READ_%dD_AS(%s, %s, %s, c)", len(s.Size), exact, readFunction(s.Format), arg)
		}
	}
	return c.Define(macro+"_EXACT_LOAD(i)", load).Define(macro+"_EXACT_CELL(c)", cell)
}

// ReadsPositions passes positions, and the view's units, for PLACE of units.h.
func (c Call) ReadsPositions(arg string, b *scene.Buffer) Call {
	world := perView(8, func(w World, _ formula.Vars, i int) float64 { return w.Floats()[i] })
	return c.ReadsExactly(arg, scene.Scalar{Buffer: b}).With("world", world)
}

// ReadsValue passes a value for SAMPLE of units.h. For the argument x it also passes x_units, and
// defines X_PARAMS and X_ARGS for the two, and X_UNITS.
func (c Call) ReadsValue(arg string, v Value) Call {
	macro, units := strings.ToUpper(arg), arg+"_units"
	declared, read := "uint8 ", "stated_units"
	c.With(units, v.Stated)
	if v.Auto != nil {
		declared, read = "global const uint4 *", "stored_units"
		c.With(units, v.Auto)
	}
	c.Define(macro+"_SAMPLER", "sample_"+string(ExactType(v.Scalar)))
	if v.Rooted() {
		c.Define(macro+"_SAMPLER", "sample_root")
	}
	return c.ReadsExactly(arg, v.Scalar).Define(macro+"_UNITS", read+"("+units+")").
		Define(macro+"_PARAMS", macro+"_TYPE "+arg+", "+declared+units).Define(macro+"_ARGS", arg+", "+units)
}
