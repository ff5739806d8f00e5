package scene

import (
	"fmt"

	"tandem/internal/elem"
	"tandem/internal/scene/formula"
)

// Extent is where a layer lies, for a camera that fits the data. Without Box or Axes it lies nowhere.
type Extent struct {
	Box   *formula.Formula // the lower and the upper corner
	Field *Buffer          // whose cells fill Box
	Axes  []*Buffer        // else a summary of each coordinate

	Pad     *formula.Formula // by which it reaches further on every side
	Pads    *Buffer          // if set, a summary of the values that Pad is multiplied by
	Rise    *formula.Formula // how far it stands above Box
	Heights *Buffer          // if set, a summary of the values that Rise is multiplied by

	Deep    bool       // it does not lie in the plane z = 0
	ZUp     bool       // it is best seen with z upwards
	Inset   [4]float64 // the pixels that it takes at the picture's left, right, bottom and top
	WantBox bool       // it draws round the other layers' data
}

// Spans says that the layer lies where these positions are.
func (r *LayerReader) Spans(positions *Buffer) {
	e := &r.Layer.Extent
	e.Deep = positions.Type.Width > 2
	for axis := range min(positions.Type.Width, 3) {
		e.Axes = append(e.Axes, r.Summary(Scalar{positions, Component(axis)}))
	}
}

// Summary is a buffer of one float4 that ends in the least and the greatest finite value of s.
func (r *LayerReader) Summary(s Scalar) *Buffer {
	return r.l.summarise(summary{
		name: fmt.Sprintf("extent of %s.%s", s.Name, s.Component), pos: r.Layer.Pos,
		of: s.Buffer, component: s.Component, counts: countFinite, in: elem.Float,
	})
}

// Bounds reads where a field lies, as its lower and upper corner. By default a cell is one unit.
// Without a field it reads a box that may be absent.
func (r *LayerReader) Bounds(field *Buffer) *formula.Formula {
	n, dims := r.Node.Get("bounds"), 2
	corners := make([]*formula.Formula, 2)
	switch {
	case field != nil && field.PerView():
		corners = []*formula.Formula{formula.Const(-1, -1), formula.Const(1, 1)}
	case field != nil:
		dims = len(field.Size)
		corners = []*formula.Formula{formula.Const(make([]float64, dims)...), formula.Join(field.Size...)}
	}
	if n != nil && len(n.List()) != 2 {
		n.Errorf("bounds takes two corners").Try("As in: bounds = [[0, 0, 0], [2, 1, 1]]")
		n = nil
	}
	for i := range corners {
		if n != nil {
			if f := r.Vector(n.Items[i], dims, 3); f != nil {
				corners[i] = f
			}
		}
		if corners[i] == nil {
			return nil
		}
		if corners[i].Width() == 2 {
			corners[i] = formula.Join(corners[i], formula.Const(0))
		}
	}
	box := formula.Join(corners...)
	at := func(i int) float64 { return r.Now(box.Component(i)) }
	for axis := range dims {
		if n != nil && box.Needs == 0 && !(at(axis) < at(3+axis)) {
			n.Errorf("bounds goes from %v to %v in %c", at(axis), at(3+axis), "xyz"[axis]).Try("Give the lower corner first, and then the upper one.")
		}
	}
	e := &r.Layer.Extent
	e.Box, e.Field, e.Deep = box, field, dims == 3 || at(2) != 0 || field == nil && at(5) != 0
	return box
}
