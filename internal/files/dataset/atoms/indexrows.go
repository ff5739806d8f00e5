package atoms

import (
	"bytes"
	"fmt"

	"tandem/internal/files/decode"
)

// readRows passes over the rows of a frame, and returns the frame without a box. It asks layoutOf for the
// meaning of the columns, with the words of the first row, or none if there are no atoms.
func (x *index) readRows(count int, layoutOf func(first [][]byte) (*layout, error)) (frame, error) {
	f := frame{rows: placeOf(x.lines), count: count}
	var first [][]byte
	if count > 0 {
		if err := x.nextRow(0, count); err != nil {
			return f, err
		}
		x.words = allWords(x.lines.Rest, x.words)
		first = x.words
	}
	l, err := layoutOf(first)
	if err != nil {
		return f, err
	}
	f.layout = l
	if count > 0 {
		if len(first) > l.width && l.isNamed {
			return f, wrongWidth(x.lines.Number, len(first), l.width)
		}
		if err := x.passRows(l, count); err != nil {
			return f, err
		}
	}
	f.size = x.lines.Offset - f.rows.offset
	return f, nil
}

// passRows goes from the first row to the last, and gathers the labels on the way.
func (x *index) passRows(l *layout, count int) error {
	if err := x.checkRow(l, 1, count); err != nil {
		return err
	}
	if x.nextMark != "" && !x.skipFailed && l.labelWidth == 0 && count > 1 {
		second := placeOf(x.lines)
		if x.skipRows(l, count-1) {
			return nil
		}
		x.skipFailed = true
		if err := x.seek(second); err != nil {
			return err
		}
	}
	for done := 1; done < count; done++ {
		if err := x.nextRow(done, count); err != nil {
			return err
		}
		if err := x.checkRow(l, done+1, count); err != nil {
			return err
		}
	}
	return nil
}

// skipRows passes over rows unseen, and reports whether that ended where a whole frame does.
func (x *index) skipRows(l *layout, count int) bool {
	if skipLines(x.lines, count-1) != nil || x.lines.NextLine() != nil {
		return false
	}
	if !x.lineIsWhole() || split(x.lines.Rest, x.words[:l.width]) < l.width {
		return false
	}
	next, err := x.lines.R.Peek(len(x.nextMark))
	return string(next) == x.nextMark || len(next) == 0 && decode.IsEOF(err)
}

func (x *index) nextRow(done, count int) error {
	err := x.lines.Next()
	if decode.IsEOF(err) {
		return x.cutShort("ends after %d of its %d atoms", done, count)
	}
	if err != nil {
		return err
	}
	row := x.lines.Rest
	if x.nextMark != "" && bytes.HasPrefix(row, []byte(x.nextMark)) {
		return decode.RefuseLine(x.lines.Number, "a new frame starts after %d of this frame's %d atoms", done, count).
			Try("Delete the unfinished frame. A run that is stopped and then continued leaves one.")
	}
	// A file of one frame gets the benefit of the doubt, since editors save those without a last line end.
	if row[len(row)-1] > ' ' && len(x.frames) > 0 {
		what := fmt.Sprintf("has no line end after atom %d of %d, whose last value may be cut short", done+1, count)
		return incomplete{x.lines.Number, what, "If the frame is whole, add a line end."}
	}
	return nil
}

// checkRow gathers the labels of the current row, which is counted from 1. It splits no more than those
// need, except in a frame's first and last rows.
func (x *index) checkRow(l *layout, row, count int) error {
	width := l.labelWidth
	if row == 1 || row == count {
		width = l.width
	}
	if cap(x.words) < width { // The first row was narrower, so this is it.
		return x.shortRow(len(x.words), l.width, row, count)
	}
	words := x.words[:width]
	if found := split(x.lines.Rest, words); found < width {
		return x.shortRow(found, l.width, row, count)
	}
	l.gather(words)
	return nil
}

// shortRow is the error for a row that lacks columns, which only at the file's end means that it is cut short.
func (x *index) shortRow(found, width, row, count int) error {
	line := x.lines.Number
	if decode.IsEOF(x.lines.Next()) {
		return x.cutShort("ends in atom %d of %d, after %d of its %d columns", row, count, found, width)
	}
	return wrongWidth(line, found, width)
}

func wrongWidth(line, found, width int) error {
	return decode.RefuseLine(line, "the row has %d columns, where the frame has %d", found, width).
		Try("Check the row, and the frame's count of atoms and names of columns.")
}
