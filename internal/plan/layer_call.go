package plan

import (
	"strings"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// WithSize adds the arguments of measure.h.
func (c Call) WithSize(size ParticleSize) Call {
	if size.By.Buffer != nil {
		c.ReadsScalar("sizes", size.By)
	}
	return c.With("size", size.Scale)
}

// WithView adds the arguments of view.h.
func (c Call) WithView() Call {
	return c.With("camera", TileValue(scene.TileCameraSlot, 16)).With("window", TileValue(scene.TileSlot, 2)).With("lens", TileValue(scene.LensSlot, 16))
}

// WithField adds the arguments of field.h, for fields of b's size that fill a box.
func (c Call) WithField(b *scene.Buffer, box *formula.Formula) Call {
	corner := func(i int) *formula.Formula {
		return formula.Join(box.Component(i), box.Component(i+1), box.Component(i+2))
	}
	return c.Define("DIMS", len(b.Size)).With("cells", b.Extent()).With("low", corner(0)).With("high", corner(3))
}

// ReadsScalar is like Reads, and also defines X_COMPONENT.
func (c Call) ReadsScalar(arg string, s scene.Scalar) Call {
	return c.Reads(arg, s.Buffer).Define(strings.ToUpper(arg)+"_COMPONENT", int(s.Component))
}
