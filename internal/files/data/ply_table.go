package data

import (
	"io"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// parsePLYTable takes the vertices as rows, and their properties other than lists as columns.
func parsePLYTable(r io.Reader, size int64) (contents, error) {
	f, err := openPLY(r, size)
	if err != nil {
		return contents{}, err
	}
	vertex := f.element("vertex")
	if vertex == nil || len(vertex.columns) == 0 {
		return contents{}, decode.Refuse("the file has no vertex properties").Try(`Export it with an "element vertex" that has x, y and z.`)
	}
	if err := vertex.checkPacked(); err != nil {
		return contents{}, err
	}
	c := contents{Header: Header{
		Kind: Vertices, Shape: []int{vertex.rows, len(vertex.columns)}, Scalar: vertex.record[0].scalar,
		Columns: vertex.columns, Default: vertex.find("x", "y", "z"), hasFaces: func() bool { return f.faceElements() != nil }, arrays: f.arrays,
	}}
	if slices.ContainsFunc(vertex.record, func(f field) bool { return f.scalar != c.Scalar }) {
		c.Scalar = elem.Double
		c.mixed = vertex.record
	}
	c.values = func() (io.Reader, error) {
		for _, e := range f.elements[:slices.Index(f.elements, vertex)] {
			if err := f.rowsOf(e).skip(); err != nil {
				return nil, err
			}
		}
		rows := f.rowsOf(vertex)
		return decode.NewBatches(vertex.rows, vertex.record.size(), func(batch []byte) error {
			if err := rows.fill(batch); err != nil {
				return err
			}
			if rows.done < vertex.rows {
				return nil
			}
			return rows.checkEnd()
		}), nil
	}
	return vertex.withSplatColors(c), nil
}
