package plan

import (
	"fmt"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Extent says where a layer lies, so that a camera can be fitted to the data.
// A layer with neither Box nor Axes does not affect the fit.
type Extent struct {
	Box   *formula.Formula // It has six components: the lower corner, then the upper one.
	Field *scene.Buffer    // Its cells fill Box.
	Axes  []*scene.Buffer  // Without Box, these are the summaries of the positions' x, y and z.
	// Trails are like Axes for the earlier positions that the layer draws. They count where a layer has WantBox.
	Trails []*scene.Buffer

	// Pad is how much further the layer reaches on every side. If Pads is set, it is the summary of
	// the values that Pad is multiplied by.
	Pad  *formula.Formula
	Pads *scene.Buffer

	// Rise is how far the layer stands above Box. If Heights is set, it is the summary of the values
	// that Rise is multiplied by.
	Rise    *formula.Formula
	Heights *scene.Buffer
	Coding  *scene.Coding // This is that of Heights.

	Deep    bool // The layer does not lie in the plane z = 0.
	ZUp     bool // It is best seen with z upwards.
	WantBox bool // It draws around the other layers' data.
}

// LiesAt declares that the layer lies where these positions are.
func (r *LayerReader) LiesAt(positions *scene.Buffer) {
	r.Layer.Positions = positions
	e := &r.Layer.Extent
	e.Deep = positions.Type.Width > 2
	for axis := range min(positions.Type.Width, 3) {
		e.Axes = append(e.Axes, r.Summary(scene.Scalar{Buffer: positions, Component: scene.Component(axis)}))
	}
}

// LeavesTrails declares that the layer also draws the positions in a ring of kernels/engine/trails.cl.
func (r *LayerReader) LeavesTrails(ring *scene.Buffer) {
	if !r.records() {
		return
	}
	e := &r.Layer.Extent
	for axis := range 3 {
		s := scene.Scalar{Buffer: ring, Component: scene.Component(axis)}
		e.Trails = append(e.Trails, r.planner.deriveSummary(summary{
			name: fmt.Sprintf("extent of %s.%s", s.Name, s.Component), pos: r.Layer.Pos, of: s,
			filter: finiteValues, marked: !ring.Type.Scalar.Real(), sumType: ExactType(s),
		}))
	}
}

// Summary returns a buffer of one vector of four, whose z and w are the least and the greatest finite value of s.
func (r *LayerReader) Summary(s scene.Scalar) *scene.Buffer {
	return r.extremes(r.ownIfCounted(fmt.Sprintf("extent of %s.%s", s.Name, s.Component)), s, finiteValues, r.Shown(s.Buffer))
}

// extremes plans a summary of the first count elements, in their ExactType.
func (r *LayerReader) extremes(name string, s scene.Scalar, counted filter, count *formula.Formula) *scene.Buffer {
	return r.planner.deriveSummary(summary{
		name: name, pos: r.Layer.Pos, of: s, filter: counted, sumType: ExactType(s), count: count,
	})
}

// Bounds reads the box that a field fills, as its lower and upper corner. By default that is the box
// of its file's grid, or else a cell is one unit wide.
// Without a field there is no default, and the result is nil if the layer has no bounds.
func (r *LayerReader) Bounds(field *scene.Buffer) *formula.Formula {
	r.checkCells(field)
	corners, dims := defaultCorners(field)
	n := r.Node.Get("bounds")
	if n != nil && !hasTwoCorners(n) {
		n = nil
	}
	for i := range corners {
		if n != nil {
			if stated := r.Vector(n.Items[i], dims, 3); stated != nil {
				corners[i] = stated
			}
		}
		if corners[i] == nil {
			return nil
		}
		if corners[i].Width() == 2 {
			corners[i] = formula.Join(corners[i], formula.Const(0))
		}
	}
	box := formula.Join(corners[:]...)
	if n != nil && box.Needs == 0 {
		r.checkCorners(n, box, dims)
	}
	lowZ, highZ := r.AtStart(box.Component(2)), r.AtStart(box.Component(5))
	e := &r.Layer.Extent
	e.Box, e.Field = box, field
	e.Deep = dims == 3 || lowZ != 0 || (field == nil && highZ != 0)
	return box
}

// Box reads two corners in space, as six components. It returns nil if n is absent or wrong.
func (r *LayerReader) Box(n *tomldoc.Node) *formula.Formula {
	if n == nil || !hasTwoCorners(n) {
		return nil
	}
	low, high := r.Vector(n.Items[0], 3, 3), r.Vector(n.Items[1], 3, 3)
	if low == nil || high == nil {
		return nil
	}
	box := formula.Join(low, high)
	if box.Needs == 0 {
		r.checkCorners(n, box, 3)
	}
	return box
}

func hasTwoCorners(n *tomldoc.Node) bool {
	if len(n.List()) != 2 {
		n.Errorf("bounds takes two corners").Try("As in: bounds = [[0, 0, 0], [2, 1, 1]]")
	}
	return len(n.Items) == 2
}

// defaultCorners returns the box of a field that has no stated bounds, and its number of axes.
func defaultCorners(field *scene.Buffer) (corners [2]*formula.Formula, dims int) {
	switch {
	case field == nil:
		return corners, 2
	case field.PerView():
		return [2]*formula.Formula{formula.Const(-1, -1), formula.Const(1, 1)}, 2
	}
	dims = len(field.Size)
	if field.Place != nil {
		return field.Place.Corners(dims), dims
	}
	return [2]*formula.Formula{formula.Const(make([]float64, dims)...), formula.Join(field.Size...)}, dims
}

func (r *LayerReader) checkCorners(n *tomldoc.Node, box *formula.Formula, dims int) {
	for axis := range dims {
		low, high := r.AtStart(box.Component(axis)), r.AtStart(box.Component(3+axis))
		if !(low < high) { // This refuses NaN too.
			n.Errorf("bounds goes from %v to %v in %c", low, high, "xyz"[axis]).Try("Give the lower corner first, and then the upper one.")
		}
	}
}
