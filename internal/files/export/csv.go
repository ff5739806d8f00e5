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
	w, axes := bufio.NewWriterSize(out, 1<<16), s.Fields[0].Axes
	var columns []column
	for _, a := range arraysOf(s.Fields) {
		columns = append(columns, a.columns...)
	}
	perLine, cells := 1, 0 // elements, and the indices before each
	if len(columns) == 1 && len(axes) == 2 {
		perLine = axes[1]
	} else {
		if len(axes) > 1 {
			cells = len(axes)
		}
		header, taken := []string{"i", "j", "k"}[:cells], names{}
		for _, c := range columns {
			header = append(header, c.name)
		}
		for i, name := range header {
			header[i] = taken.claim(name)
		}
		_, _ = w.WriteString(strings.Join(header, ",") + "\n") // the writer keeps its error
	}
	for i := range s.Fields[0].count() {
		text := w.AvailableBuffer()
		for axis, rest := 0, i; axis < cells; axis++ {
			size := axes[cells-1-axis]
			text, rest = append(strconv.AppendInt(text, int64(rest%size), 10), ','), rest/size
		}
		for _, c := range columns {
			text = append(c.appendText(text, i), ',')
		}
		if (i+1)%perLine == 0 {
			text[len(text)-1] = '\n'
		}
		if _, err := w.Write(text); err != nil {
			return err
		}
	}
	return w.Flush()
}

// appendText uses the fewest digits that read back as the same value.
func (c column) appendText(text []byte, i int) []byte {
	switch src := c.from[i*c.stride:]; {
	case c.scalar.Real():
		return strconv.AppendFloat(text, c.scalar.Get(src), 'g', -1, 8*c.written().Size())
	case c.scalar == elem.Long:
		return strconv.AppendInt(text, int64(binary.LittleEndian.Uint64(src)), 10)
	case c.scalar == elem.ULong:
		return strconv.AppendUint(text, binary.LittleEndian.Uint64(src), 10)
	default:
		return strconv.AppendInt(text, int64(c.scalar.Get(src)), 10)
	}
}
