package data

import (
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// table is an open text table whose form is known.
type table struct {
	options Options
	form    *form
	rows    *rowReader // It starts at the first row of data.
}

// parseTable returns a parser for one file. preferTabs is set if the file's extension promises tabs.
// Counting the rows takes a pass over the file, so the parser does it only on its first call.
func (o Options) parseTable(preferTabs bool) parser {
	rowCount := 0
	return func(r io.Reader, size int64) (contents, error) {
		t, err := o.openTable(r, size, preferTabs)
		if err != nil {
			return contents{}, err
		}
		if rowCount == 0 {
			rowCount, err = t.rows.count()
			if err != nil {
				return contents{}, err
			}
		}
		header, sample := t.form.header, t.form.sample
		header.Kind = Table
		header.Scalar = elem.Double
		header.Shape = []int{rowCount, sample.width}
		// Without this limit, the missing cells of a small file could fill any memory.
		if int64(rowCount)*int64(sample.minCells()) > 32*size {
			return contents{}, decode.Refuse("most of the %d rows are far shorter than the first, which have %d cells", rowCount, sample.width).Try("Give every row the same cells.")
		}
		return contents{Header: header, readInto: func(s *sink) error { return t.readInto(s, rowCount) }}, nil
	}
}

// openTable works out a table's form from its start, and moves to the first row of data.
func (o Options) openTable(r io.Reader, size int64, preferTabs bool) (*table, error) {
	if size == 0 {
		return nil, decode.Refuse("the file is empty").Try("Save or copy it again.")
	}
	text := decode.NewLineReader(decode.WithoutBOM(r), size)
	head, _ := text.Peek(text.Size()) // If reading fails, it fails again for the rows.
	if zero := bytes.IndexByte(head, 0); zero >= 0 {
		return nil, decode.RefuseLine(1+bytes.Count(head[:zero], []byte("\n")), "there is a zero byte, so this is not a table of text").
			Try("%s\nSave a table as UTF-8. For raw binary, state its type: %s.", formatsRemedy, HowTo("raw", `"float"`))
	}
	rows := &rowReader{r: text, lineEnd: decode.LineEndOf(head)}
	if err := rows.skipTo(o.Skip + 1); err != nil && !decode.IsEOF(err) {
		return nil, err
	}
	start, err := rows.peekLines()
	if err != nil {
		return nil, err
	}
	s := start.sampleFor(o, preferTabs)
	if s.takesColors() {
		rows.colors = true
		start.colors = true
		s = start.sampleFor(o, preferTabs)
	}
	f, err := newForm(s, o)
	if err != nil {
		return nil, err
	}
	rows.separator = s.separator
	rows.onComment = f.checkComment
	rows.onQuotedLine = f.checkQuotedLine
	for _, comment := range s.comments {
		if err := f.checkComment(comment.text, comment.line); err != nil {
			return nil, err
		}
	}
	if err := rows.skipTo(f.data[0].line); err != nil {
		return nil, err
	}
	return &table{options: o, form: f, rows: rows}, nil
}

// cellText returns a cell as UTF-8. Excel on Windows saves tables in Windows-1252, with no mark.
// Only names and a few signs in numbers lie beyond ASCII, so only those cells come here.
func cellText(cell []byte) string {
	if utf8.Valid(cell) {
		return string(cell)
	}
	text, _ := charmap.Windows1252.NewDecoder().String(string(cell)) // It decodes every byte.
	return text
}
