package obj

import (
	"math"

	"tandem/internal/files/decode"
)

type visitor = func(cell int, corners []uint32) error

// walk gives the corners of each statement with the keyword. Faces and lines are numbered together, in the
// file's order. It passes over those with too few corners to be seen, which exporters leave behind.
func (c *contents) walk(keyword string, leastCorners int, visit visitor) error {
	var corners []uint32
	earlier, cell := 0, -1
	return eachStatement(c.src, func(s *statements) error {
		switch s.keyword {
		case "v":
			earlier++
		case "f", "l":
			cell++
		}
		if s.keyword != keyword {
			return nil
		}
		corners = corners[:0]
		for s.words.More() {
			corner, err := c.cornerOf(s.words.Word(), earlier, s.line)
			if err != nil {
				return err
			}
			corners = append(corners, corner)
		}
		if len(corners) >= leastCorners {
			return visit(cell, corners)
		}
		if !s.isWhole {
			return decode.RefuseLine(s.line, "the last statement has %d corners, and needs %d", len(corners), leastCorners).Try(decode.CutShortRemedy)
		}
		return nil
	})
}

// cornerOf reads the vertex in v, v/vt, v//vn or v/vt/vn. A negative one counts back through the earlier vertices.
func (c *contents) cornerOf(word []byte, earlier, line int) (uint32, error) {
	start := 0
	if word[0] == '-' || word[0] == '+' {
		start++
	}
	number, end := int64(0), start
	for end < len(word) && decode.IsDigit(word[end]) {
		number = min(10*number+int64(word[end]-'0'), 2*math.MaxUint32)
		end++
	}
	if end == start || end < len(word) && word[end] != '/' {
		return 0, decode.RefuseLine(line, "the corner %.40q is no number of a vertex", word).Try(correctRemedy)
	}
	corner, known := number-1, c.vertices
	if word[0] == '-' {
		corner, known = int64(earlier)-number, min(earlier, c.vertices)
	}
	if corner < 0 || corner >= int64(known) {
		return 0, decode.RefuseLine(line, "the corner %.40q is not among the %d vertices", word, known).
			Try("Count vertices from 1, or back from -1 for the one before the line.")
	}
	return uint32(corner), nil
}
