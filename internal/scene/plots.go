package scene

import (
	"maps"
	"math"

	"tandem/internal/curve"
	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Function reads an expression of x, which may use the probes too. It is evaluated with the value of x
// appended to the variables.
func (r Reader) Function(n *tomldoc.Node) *formula.Formula {
	s := r.scope()
	s.allow |= formula.Probe
	locals := map[string]*formula.Formula{"x": {Real: true, Parts: []formula.Part{func(v formula.Vars) float64 { return v[len(v)-1] }}}}
	maps.Copy(locals, s.locals)
	s.locals = locals
	if !s.checkKnown(n) {
		return nil
	}
	return s.scalar(n)
}

// mostRows is the length of the longest table that is plotted from the host's memory.
const mostRows = 1 << 22

// Points reads two columns of the table in the file that n names. Each is a name or a number. Without
// them, they are the table's first two columns of numbers. An empty cell is a gap.
func (r Reader) Points(n, x, y *tomldoc.Node) ([]curve.Point, error) {
	file := r.File(n)
	if !file.Exists() {
		return nil, fault.Inputf(n.Pos, "there is no file %s", file).Try("Check the path. In a scene, paths are relative to the scene file.")
	}
	array, err := data.Options{Fills: true, Missing: math.NaN()}.Open(file.String(), file.Open)
	if err != nil {
		return nil, err
	}
	remark := newRemarks(r.l.options.Log)
	array.Warn = func(e *fault.Error) { remark("warning", e) }
	if len(array.Shape) != 2 || array.Kind == data.Picture || len(array.Numeric()) < 2 {
		return nil, fault.Inputf(n.Pos, "%s is no table with two columns of numbers", file).
			Try("Give it a column for x and one for y. Or read it into a buffer, and name the buffer as y.")
	}
	if array.Shape[0] > mostRows {
		return nil, fault.Inputf(n.Pos, "%s has %d rows, and a series takes at most %d from a file", file, array.Shape[0], mostRows).
			Try("Read it into a buffer, and name the buffer as y.")
	}
	if err := array.Ambiguity(); err != nil {
		return nil, err
	}
	layout := data.Layout{Type: elem.Type{Scalar: elem.Double, Width: 2}, Columns: array.Numeric()[:2], Stride: array.Shape[1]}
	for axis, key := range []*tomldoc.Node{x, y} {
		if key == nil {
			continue
		}
		picked, err := array.Pick(r.l.readColumns(key), layout.Stride)
		if err != nil {
			return nil, err.At(key.Pos)
		}
		if len(picked) != 1 {
			return nil, fault.Inputf(key.Pos, "%s names %s", key.Key, fault.Count(len(picked), "column")).Try("Give one name or number. Each further column needs a series of its own.")
		}
		layout.Columns[axis] = picked[0]
	}
	contents := make([]byte, array.Shape[0]*layout.Type.Size())
	if err := array.Read(contents, layout); err != nil {
		return nil, err
	}
	points := make([]curve.Point, array.Shape[0])
	for i := range points {
		row := contents[i*layout.Type.Size():]
		points[i] = curve.Point{X: elem.Double.Get(row), Y: elem.Double.Get(row[elem.Double.Size():])}
	}
	return points, nil
}
