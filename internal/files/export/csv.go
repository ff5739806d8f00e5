package export

import (
	"bufio"
	"encoding/binary"
	"io"
	"strconv"
	"strings"

	"tandem/internal/elem"
)

// writeCSV writes a row for each element, under a header. One 2D field of scalars is a bare
// matrix instead, as spreadsheets and Tandem's own reader take it.
func writeCSV(out io.Writer, s Set) error {
	w := bufio.NewWriterSize(out, 1<<16)
	axes := s.Fields[0].Axes
	var columns []column
	for _, a := range arraysOf(s.Fields) {
		columns = append(columns, a.columns...)
	}
	elementsPerLine := 1
	indices := 0 // A row starts with so many indices of its cell.
	if len(columns) == 1 && len(axes) == 2 {
		elementsPerLine = axes[1]
	} else {
		if len(axes) > 1 {
			indices = len(axes)
		}
		_, _ = w.WriteString(csvHeader(indices, columns)) // The writer keeps any error for Flush.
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

// csvHeader returns the line that names so many indices, and then the columns.
func csvHeader(indices int, columns []column) string {
	taken := nameSet{}
	var names []string
	for _, index := range []string{"i", "j", "k"}[:indices] {
		names = append(names, taken.unique(index))
	}
	for _, c := range columns {
		names = append(names, taken.unique(c.name))
	}
	return strings.Join(names, ",") + "\n"
}

// appendText appends the value of element i, with the fewest digits that read back as the same value.
func (c column) appendText(text []byte, i int) []byte {
	switch src := c.from[i*c.stride:]; {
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
