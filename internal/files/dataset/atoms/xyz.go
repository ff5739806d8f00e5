package atoms

import (
	"bytes"
	"fmt"
	"io"
	"unicode"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// IsXYZ reports whether a file starts as a molecular XYZ file does: with a count, a comment, and rows
// of an element and a position. It is false for the plain tables of points that share the extension.
func IsXYZ(head []byte) bool {
	isCut := len(head) >= headBytes
	head = asUTF8(head)
	lines := decode.NewLines(bytes.NewReader(head), int64(len(head)))
	hasEmptyFrames := false
	for lines.Next() == nil {
		count, ok := countOf(lines.Rest)
		if !ok {
			return false
		}
		if lines.NextLine() != nil {
			break
		}
		comment := bytes.Clone(lines.Rest)
		if c := parseComment(comment); c.properties != nil {
			return true
		}
		if count == 0 {
			hasEmptyFrames = hasEmptyFrames || leadingNumbers(allWords(comment, nil)) == 0 && len(bytes.TrimSpace(comment)) > 0
			continue
		}
		var rows [][][]byte
		for len(rows) < count && lines.Next() == nil && (!isCut || lines.Offset < int64(len(head))) {
			rows = append(rows, allWords(bytes.Clone(lines.Rest), nil))
		}
		if len(rows) == 0 { // Only pairs of keys and values make a comment so long that it hides the rows.
			return hasEmptyFrames || isCut && bytes.Contains(comment, []byte("="))
		}
		return areAtoms(comment, rows)
	}
	return hasEmptyFrames
}

// areAtoms judges the first rows of a frame.
func areAtoms(comment []byte, rows [][][]byte) bool {
	if !isAtom(rows[0]) {
		return false
	}
	words := allWords(comment, nil)
	if !isNumber(rows[0][0]) { // A table with a count has its first row where the comment would be.
		return len(words) != len(rows[0]) || !isAtom(words) || isNumber(words[0]) || len(words[0]) != len(rows[0][0])
	}
	if parseComment(comment).isFromLAMMPS {
		return true
	}
	// An atomic number could be a whole x or a row's number, so the comment must not be a row or the names of the columns.
	if len(words) == len(rows[0]) && (leadingNumbers(words) == len(words) || bytes.EqualFold(bytes.TrimLeft(words[0], "#/"), []byte("x"))) {
		return false
	}
	countsRows := len(rows) > 2
	for i, row := range rows {
		if _, ok := ElementOf(string(row[0])); !ok && isNumber(row[0]) {
			return false
		}
		number, _ := countOf(row[0])
		countsRows = countsRows && number == i+1
	}
	return !countsRows
}

// isAtom reports whether a row has a name or a whole number, and then three numbers.
func isAtom(words [][]byte) bool {
	if len(words) < 4 || leadingNumbers(words[1:4]) < 3 {
		return false
	}
	_, isWhole := countOf(words[0])
	return isWhole || !isNumber(words[0]) && bytes.ContainsFunc(words[0], unicode.IsLetter)
}

// xyzIndex is the pass over an XYZ file.
type xyzIndex struct {
	index
	times []float64
	// layouts are under their Properties, or under their width where there are none.
	layouts map[string]*layout
	key     []byte
	// columns counts from 0. Layouts share it, so that many wide claims cost no more than one.
	columns []int
}

// ReadXYZ reads a file of XYZ or extended XYZ frames.
func ReadXYZ(src dataset.Source) (*dataset.File, error) {
	x := xyzIndex{layouts: map[string]*layout{}}
	file, err := x.read(src, x.readFrame)
	if err != nil {
		return nil, err
	}
	if len(x.times) == file.Frames {
		file.Times = x.times
	}
	return file, nil
}

func (x *xyzIndex) readFrame() (frame, error) {
	count, ok := countOf(x.lines.Rest)
	if !ok {
		return frame{}, x.noCount()
	}
	err := x.lines.NextLine()
	if decode.IsEOF(err) || err == nil && !x.lineIsWhole() {
		return frame{}, x.cutShort("ends before its comment line does, with none of its %d atoms", count)
	}
	if err != nil {
		return frame{}, err
	}
	line := x.lines.Number
	c := parseComment(x.lines.Rest)
	box, err := c.box(line)
	if err != nil {
		return frame{}, err
	}
	time, hasTime := decode.Float(bytes.TrimRight(c.time, ",;"))
	x.key = append(x.key[:0], c.properties...) // Reading on overwrites the comment.

	f, err := x.readRows(count, func(first [][]byte) (*layout, error) { return x.layoutOf(first, c.isFromLAMMPS, line) })
	if err != nil {
		return frame{}, err
	}
	f.box = box
	if hasTime {
		x.times = append(x.times, time)
	}
	return f, nil
}

// noCount is for a line that should start a frame and does not. Some programs write remarks after the last frame.
func (x *xyzIndex) noCount() error {
	line, text := x.lines.Number, bytes.TrimSpace(x.lines.Rest)
	if len(x.frames) == 0 {
		return decode.RefuseLine(line, "%.40q is no count of atoms", text).
			Try("Start an XYZ file with the number of atoms on one line, and a comment on the next.")
	}
	last, words := x.frames[len(x.frames)-1], allWords(text, nil)
	if isAtom(words) || last.layout.isNamed && len(words) == last.layout.width {
		return decode.RefuseLine(line, "the frame has more rows than its count of %d atoms", last.count).Try("Correct the count, or export the file again.")
	}
	note := decode.RefuseLine(line, "the rest of the file is left out, as %.40q is no count of atoms", text)
	x.notes = append(x.notes, note.Try("If more frames follow, delete the text before them."))
	return io.EOF
}

// layoutOf returns the layout for the Properties in key, or that of a plain row if key is empty.
func (x *xyzIndex) layoutOf(first [][]byte, isFromLAMMPS bool, line int) (*layout, error) {
	isExtended, width := len(x.key) > 0, 4
	if !isExtended {
		width += leadingNumbers(first[min(4, len(first)):])
		x.key = fmt.Append(x.key, width)
	}
	if l := x.layouts[string(x.key)]; l != nil {
		return l, nil
	}
	nameOf := symbolOf
	if isFromLAMMPS {
		nameOf = typeNameOf
	}
	species := x.labelsOf("species", nameOf)
	l := plainLayout(width, species)
	if isExtended {
		extended, err := x.extendedLayout(string(x.key), species, line)
		if err != nil {
			return nil, err
		}
		l = extended
	}
	x.layouts[string(x.key)] = l
	return l, nil
}

func plainLayout(width int, species *labels) *layout {
	l := &layout{width: width, id: -1, position: property{name: "position", columns: []int{1, 2, 3}}}
	l.addSpecies(0, species)
	for column := 4; column < width; column++ {
		l.add(property{name: fmt.Sprint("column", column), columns: []int{column}})
	}
	return l
}
