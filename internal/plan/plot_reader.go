package plan

import (
	"errors"
	"strings"

	"tandem/internal/curve"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Background returns the scene's background colour.
func (r *LayerReader) Background() *formula.Formula { return r.planner.plan.Light.Background }

// Function is scene.Reader.Function. It returns nil after an error.
func (r *LayerReader) Function(n *tomldoc.Node) *formula.Formula {
	f := r.planner.reader.Function(n)
	switch {
	case f == nil:
		r.failed = true
	case f.Needs&formula.Probe != 0:
		r.Layer.Probes = true
	}
	return f
}

// Points is scene.Reader.Points. It returns nil after an error.
func (r *LayerReader) Points(file, x, y *tomldoc.Node) []curve.Point {
	if !file.NeedText() {
		r.failed = true
		return nil
	}
	points, err := r.planner.reader.Points(file, x, y)
	if e, ok := errors.AsType[*fault.Error](err); ok && strings.Contains(e.Fix, "--read") {
		e.Fix += "\nA series has no read table. For that, read the file into a buffer, and name the buffer as y."
	}
	if err != nil {
		r.Fail(err, file.Pos)
	}
	return points
}

// IsField reports whether b has more than one cell along more than one axis.
func (r *LayerReader) IsField(b *scene.Buffer) bool {
	long := 0
	for _, size := range b.Size {
		if size.Value(r.planner.plan.TypicalVars()) > 1 {
			long++
		}
	}
	return long > 1
}

// CheckSameLength refuses a buffer x, which n names, unless it has an element for each of y's. It ignores a nil x.
func (r *LayerReader) CheckSameLength(n *tomldoc.Node, x, y *scene.Buffer) {
	p := r.planner.plan
	if x != nil && (p.TypicalLen(x) != p.TypicalLen(y) || x.PerView() != y.PerView()) {
		n.Errorf("%s, %s, does not go with %s, %s", x.Name, r.describe(x), y.Name, r.describe(y)).
			Try("Give both the same size, or spread %s over an interval, as with x = [0, 1].", y.Name)
		r.failed = true
	}
}

// Misses reports whether a line that never moves has too few points in its field to be drawn.
func (r *LayerReader) Misses(p Profile) bool {
	if formula.Join(p.From, p.To, p.Low, p.High, p.Field.Extent()).Needs != 0 {
		return false
	}
	c := p.crossings(r.planner.start)
	for axis, size := range p.Field.Size {
		first, last := c.start[axis], c.start[axis]+(c.count-1)*c.stride[axis]
		if max(first, last) < -0.501 || min(first, last) > r.AtStart(size)-0.499 {
			return true
		}
	}
	return c.count < 2
}
