// Package obj reads the vertices, faces and lines of Wavefront OBJ files.
package obj

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const (
	correctRemedy = "Correct it, or export the file again."
	meshRemedy    = "Export the model as a mesh of polygons."
)

// Is reports whether a file starts with the statements of an OBJ file, and a vertex or a library of
// materials among them. It is false if comments fill the head.
func Is(head []byte) bool {
	s := newStatements(bytes.NewReader(head), int64(len(head)))
	for s.next() == nil {
		switch s.keyword {
		case "v":
			return readNumbers(s, make([]float64, 3)) == nil
		case "mtllib":
			return true
		case "":
			return false
		}
	}
	return false
}

// contents is what one pass over a file finds.
type contents struct {
	src                    dataset.Source
	vertices, faces, lines int
	hasColor               bool
	endsInVertex           bool // The last line is a vertex without a line end.
	freeFormLine           int  // The first curve or surface is here, unless it is 0.
}

// Read counts the vertices of an OBJ file. Each array, and each walk over the faces or lines, reads the file again.
func Read(src dataset.Source) (*dataset.File, error) {
	c := &contents{src: src}
	if err := eachStatement(src, c.count); err != nil {
		return nil, err
	}
	switch {
	case c.freeFormLine > 0 && c.faces == 0:
		return nil, decode.RefuseLine(c.freeFormLine, "the file has free-form curves or surfaces (such as NURBS), and no faces").Try(meshRemedy)
	case c.vertices == 0:
		return nil, decode.Refuse("the file has no vertices").Try(`Name a Wavefront OBJ file, which has lines such as "v 0 1 0".`)
	case int64(c.vertices) > math.MaxUint32:
		return nil, decode.Refuse("the file has %d vertices, more than 32 bits can number", c.vertices).Try("Export the model in parts.")
	}
	frame := &dataset.Frame{Points: c.array("position", readNumbers)}
	if c.hasColor {
		color := c.array("color", readColor)
		color.ComponentNames = []string{"r", "g", "b"}
		frame.Arrays = []*dataset.Array{color}
	}
	if c.faces > 0 {
		frame.Surface = func(polygon visitor) error { return c.walk("f", 3, polygon) }
	}
	if c.lines > 0 {
		frame.Lines = func(chain visitor) error { return c.walk("l", 2, chain) }
	}
	file := dataset.Single(frame)
	if c.freeFormLine > 0 {
		note := decode.RefuseLine(c.freeFormLine, "the free-form curves and surfaces are left out")
		file.Notes = append(file.Notes, note.Try(meshRemedy))
	}
	if c.endsInVertex && c.faces+c.lines == 0 {
		file.Notes = append(file.Notes, decode.Refuse("it has no faces, and ends within the line of a vertex").Try("If it is a mesh, the file is cut short. Save or copy it again."))
	}
	return file, nil
}

func (c *contents) count(s *statements) error {
	c.endsInVertex = strings.HasPrefix(s.keyword, "v") && !s.isWhole
	switch s.keyword {
	case "v":
		c.vertices++
		words := s.countWords()
		if words < 3 {
			return decode.RefuseLine(s.line, "the vertex has %d of its 3 coordinates", words).Try("%s", s.remedyForTooFew())
		}
		c.hasColor = c.hasColor || words >= 6
	case "f":
		c.faces++
	case "l":
		c.lines++
	case "curv", "curv2", "surf":
		if c.freeFormLine == 0 {
			c.freeFormLine = s.line
		}
	}
	return nil
}

// array has three numbers for each vertex, which read takes from its statement.
func (c *contents) array(name string, read func(*statements, []float64) error) *dataset.Array {
	open := func() (io.ReadCloser, error) {
		return c.src.Stream(0, func(file *io.SectionReader) (io.Reader, error) { return c.stream(file, read), nil })
	}
	return &dataset.Array{Name: name, Place: dataset.OnPoints, Scalar: elem.Double, Shape: []int{c.vertices}, Components: 3, Open: open}
}

func (c *contents) stream(file *io.SectionReader, read func(*statements, []float64) error) io.Reader {
	s, values, done := newStatements(file, file.Size()), make([]float64, 3), 0
	return decode.NewBatches(c.vertices, 3*8, func(batch []byte) error {
		for len(batch) > 0 {
			err := s.next()
			if decode.IsEOF(err) {
				return decode.Refuse("the file ends after %d of its %d vertices", done, c.vertices).Try(decode.CutShortRemedy)
			}
			if err != nil {
				return decode.InFile(c.src.Name, err)
			}
			if s.keyword != "v" {
				continue
			}
			if err := read(s, values); err != nil {
				return err
			}
			for _, v := range values {
				binary.LittleEndian.PutUint64(batch, math.Float64bits(v))
				batch = batch[8:]
			}
			done++
		}
		return nil
	})
}

func readNumbers(s *statements, values []float64) error {
	for i := range values {
		word := s.words.Word()
		v, ok := decode.Float(word)
		if !ok {
			return decode.RefuseLine(s.line, "the vertex has %.40q, which is no number", word).Try(correctRemedy)
		}
		values[i] = v
	}
	return nil
}

// readColor gives NaN for a vertex without one. A fourth number alone is a weight, and a seventh is an opacity.
func readColor(s *statements, color []float64) error {
	if s.countWords() < 6 {
		color[0], color[1], color[2] = math.NaN(), math.NaN(), math.NaN()
		return nil
	}
	for range 3 {
		s.words.Word()
	}
	return readNumbers(s, color)
}
