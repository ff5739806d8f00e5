package export

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"tandem/internal/elem"
)

// maxMatrixWidth keeps the lines of a matrix within what Tandem's reader takes.
const maxMatrixWidth = 1 << 15

// isMatrix reports whether the fields are written as a bare matrix, as spreadsheets take it. A
// normalized image is not, since its integers would be read as the values from 0 to 1. Nor is a
// struct of one value, which is read back by its name.
func isMatrix(fields []Field) bool {
	f := fields[0]
	return len(fields) == 1 && f.Type.Width == 1 && f.Planes == 0 && len(f.Axes) == 2 && f.Axes[1] <= maxMatrixWidth && f.Unit <= 1 && !f.isMember
}

// writeCSV writes a row for each element, under a header, or else a matrix.
func writeCSV(out io.Writer, s Set) error {
	w := bufio.NewWriterSize(out, 1<<16)
	axes := s.Fields[0].Axes
	var header, reserved []string
	if len(axes) > 1 && !isMatrix(s.Fields) {
		reserved = []string{"i", "j", "k"}
		header = slices.Clone(reserved[:len(axes)])
	}
	indices := len(header) // A row starts with so many indices of its cell.
	var columns []column
	for _, a := range arraysOf(s.Fields, reserved...) {
		columns = append(columns, a.columns...)
	}
	for _, c := range columns {
		header = append(header, c.name)
	}
	elementsPerLine := 1
	if isMatrix(s.Fields) {
		elementsPerLine = axes[1]
	} else {
		_, _ = w.WriteString(strings.Join(header, ",") + "\n") // The writer keeps any error for Flush.
	}
	for i := range s.Fields[0].count() {
		text := w.AvailableBuffer()
		rest := i
		for axis := range indices {
			size := axes[indices-1-axis]
			text = append(strconv.AppendInt(text, int64(rest%size), 10), ',')
			rest /= size
		}
		for _, c := range columns {
			text = append(c.appendText(text, i), ',')
		}
		if (i+1)%elementsPerLine == 0 {
			text[len(text)-1] = '\n'
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return w.Flush()
}

// appendText appends the value of element i, with the fewest digits that read back as the same value.
func (c column) appendText(text []byte, i int) []byte {
	switch src := c.from[i*c.stride:]; {
	case c.shifted && c.shiftedType != elem.Double:
		return append(text, c.exact(src).String()...)
	case c.allDigits && c.origin.Float() != 0:
		stored := c.scalar.GetNumber(src)
		stored[0] /= c.unit
		return append(text, ShiftedText(stored, c.scalar, c.origin, true)...)
	case c.shifted:
		return appendPlain(text, c.shortestShifted(src))
	case c.scalar.Real():
		return strconv.AppendFloat(text, c.scalar.Get(src), 'g', -1, 8*c.fileType().Size())
	case c.scalar == elem.Long:
		return strconv.AppendInt(text, int64(binary.LittleEndian.Uint64(src)), 10)
	case c.scalar == elem.ULong:
		return strconv.AppendUint(text, binary.LittleEndian.Uint64(src), 10)
	default:
		return strconv.AppendInt(text, int64(c.scalar.Get(src)), 10)
	}
}

// shortestShifted returns a value with the origin added back, and without the digits that only
// come from rounding to a float: 5648349.11, and not 5648349.109999996.
func (c column) shortestShifted(src []byte) float64 {
	exact := c.shift(src)
	if c.scalar != elem.Float {
		return exact
	}
	var room [32]byte
	rounded := func(decimals int) float64 {
		v, _ := strconv.ParseFloat(string(strconv.AppendFloat(room[:0], exact, 'e', decimals, 64)), 64) // It reads its own text.
		return v
	}
	const allDecimals = 16
	stored := float32(c.scalar.Get(src))
	return rounded(sort.Search(allDecimals, func(decimals int) bool { return float32(rounded(decimals)-c.origin[0]-c.origin[1]) == stored }))
}

// appendPlain writes a number of a map coordinate's size without an exponent.
func appendPlain(text []byte, v float64) []byte {
	if size := math.Abs(v); size >= 1 && size < 1e15 {
		return strconv.AppendFloat(text, v, 'f', -1, 64)
	}
	return strconv.AppendFloat(text, v, 'g', -1, 64)
}
