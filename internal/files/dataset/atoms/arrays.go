package atoms

import (
	"slices"
	"sync"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const changedRemedy = "The file has changed. Open it again."

// putFunc takes the values of one atom.
type putFunc = func(element int, values []float64) error

// table is the rows of one frame.
type table struct {
	text  text
	frame frame
	// order reads the ids once for all the frame's arrays. It gives nil if the rows are in order already.
	order func() (ranking, error)
}

func (f frame) describe(t text) (*dataset.Frame, error) {
	l := f.layout
	// Each value takes a byte and a blank, but for the file's last.
	if !decode.HasRoomFor(f.size+1, []int{f.count, l.width}, 2) {
		return nil, decode.RefuseLine(f.rows.line+1, "the frame's rows are too short for %d columns each", l.width).Try(correctRemedy)
	}
	rows := &table{text: t, frame: f}
	rows.order = sync.OnceValues(rows.rankIDs)

	described := &dataset.Frame{Atoms: true, Points: rows.points()}
	if f.box != nil {
		described.Box = new(*f.box)
	}
	for i := range l.properties {
		described.Arrays = append(described.Arrays, rows.array(&l.properties[i]))
	}
	types := described.Arrays[0] // Every layout starts with them.
	types.Active = true
	if l.typeNames != nil {
		types.Labels = l.typeNames.list()
	}
	return described, nil
}

func (t *table) array(p *property) *dataset.Array {
	a := &dataset.Array{
		Name: p.name, Place: dataset.OnPoints, Scalar: p.kind.scalar(), Shape: []int{t.frame.count},
		Components: max(len(p.columns), 1), ComponentNames: p.components, Unit: p.unit, Minor: p.isMinor,
		Scatter: func(put putFunc) error { return t.scatter(p, put) },
	}
	if p.kind == labelKind {
		a.Labels = slices.Clip(p.labels.names)
	}
	return a
}

func (t *table) points() *dataset.Array {
	l, box := t.frame.layout, t.frame.box
	points := t.array(&l.position)
	points.Components = 3
	if !l.isScaled && len(l.position.columns) == 3 {
		return points
	}
	points.Scatter = func(put putFunc) error {
		point := make([]float64, 3)
		return t.scatter(&l.position, func(element int, values []float64) error {
			copy(point, values)
			if l.isScaled {
				for axis := range values {
					point[axis] = box.Corner[axis]
					for edge, fraction := range values {
						point[axis] += fraction * box.Edges[edge][axis]
					}
				}
			}
			return put(element, point)
		})
	}
	return points
}

// scatter gives the values of a property, with each atom's place in the order of ids.
func (t *table) scatter(p *property, put putFunc) error {
	rankOf, err := t.order()
	if err != nil {
		return err
	}
	values, width, idColumn := []float64{1}, 0, t.frame.layout.id
	if len(p.columns) > 0 {
		values, width = make([]float64, len(p.columns)), slices.Max(p.columns)+1
	}
	if rankOf != nil {
		width = max(width, idColumn+1)
	}
	return t.eachRow(width, func(row, line int, words [][]byte) error {
		for i, column := range p.columns {
			v, ok := p.parse(words[column])
			if !ok {
				return p.refuse(line, words[column])
			}
			values[i] = v
		}
		if rankOf == nil {
			return put(row, values)
		}
		id, isID := parseID(words[idColumn])
		rank, isKnown := rankOf(id)
		if !isID || !isKnown {
			return decode.RefuseLine(line, "the id %.40q was not there before", words[idColumn]).Try(changedRemedy)
		}
		return put(rank, values)
	})
}

// eachRow gives the first width words of each row, which are valid during the call.
func (t *table) eachRow(width int, visit func(row, line int, words [][]byte) error) error {
	f := t.frame
	lines, file, err := t.text.open(f.rows, f.size)
	if err != nil {
		return err
	}
	defer file.Close()
	words := make([][]byte, width)
	for row := range f.count {
		err := lines.Next()
		if decode.IsEOF(err) || err == nil && row == f.count-1 && lines.Offset < f.rows.offset+f.size {
			return decode.RefuseLine(lines.Number, "the frame ends before the last of its %d atoms is whole", f.count).Try(decode.CutShortRemedy)
		}
		if err != nil {
			return decode.InFile(t.text.src.Name, err)
		}
		if found := split(lines.Rest, words); found < width {
			return wrongWidth(lines.Number, found, f.layout.width)
		}
		if err := visit(row, lines.Number, words); err != nil {
			return err
		}
	}
	return nil
}
