package data

import (
	"bufio"
	"bytes"
	"io"

	"golang.org/x/net/html/charset"

	"tandem/internal/elem"
)

// table is a text table whose form is known, with its reader at the first row of data.
type table struct {
	*form
	Options
	in *rows
}

// parseTable counts the rows only on opening, where known is 0: that takes a pass over the file.
func (o Options) parseTable(tabs bool) parser {
	known := 0
	return func(r io.Reader, size int64) (contents, error) {
		t, err := o.openTable(r, size, tabs)
		if err == nil && known == 0 {
			known, err = t.in.count()
		}
		if err != nil {
			return contents{}, err
		}
		t.Kind, t.Scalar, t.Shape = Table, elem.Double, []int{known, t.width}
		if int64(known)*int64(t.needed()) > 32*size { // or the missing cells could fill any memory
			return contents{}, refuse("most of the %d rows are far shorter than the first, which have %d cells", known, t.width).Try("Give every row the same cells.")
		}
		return contents{Header: t.Header, pour: t.pour}, nil
	}
}

func (o Options) openTable(r io.Reader, size int64, tabs bool) (*table, error) {
	text, err := decodeTable(r, size)
	if err != nil {
		return nil, err
	}
	in := &rows{r: text, end: '\n'}
	head, _ := in.r.Peek(in.r.Size()) // a failure comes again with the rows
	if zero := bytes.IndexByte(head, 0); zero >= 0 {
		return nil, refuseLine(1+bytes.Count(head[:zero], []byte("\n")), "there is a zero byte, so this is not a table of text").
			Try("%s\nSave a table as UTF-8. For raw binary, state its type: %s.", formatsRemedy, HowTo("raw", `"float"`))
	}
	if bytes.Count(head, []byte("\n")) <= 1 && bytes.Count(bytes.TrimRight(head, "\r\n"), []byte("\r")) > bytes.Count(head, []byte("\r\n")) {
		in.end = '\r' // as Excel for Mac saves
	}
	if err := in.skipTo(o.Skip + 1); err != nil && !ended(err) {
		return nil, err
	}
	if head, _ = in.r.Peek(in.r.Size()); len(head) == in.r.Size() {
		if head = head[:bytes.LastIndexByte(head, in.end)+1]; len(head) == 0 {
			return nil, longLine(in.read + 1)
		}
	}
	var s *sample
	if o.Separator != 0 {
		s = takeSample(head, in.read, in.end, o.Separator)
		s.stated = true
	} else {
		s = bestSample(head, in.read, in.end, tabs, o.Decimal)
	}
	f, err := newForm(s, o.Decimal)
	if err != nil {
		return nil, err
	}
	in.separator = s.separator
	return &table{f, o, in}, in.skipTo(f.data[0].line)
}

// decodeTable returns a table's text as UTF-8. The file may be UTF-8, Windows-1252, or UTF-16 with
// a byte order mark, and its first 1,024 bytes decide which.
func decodeTable(r io.Reader, size int64) (*bufio.Reader, error) {
	if size == 0 { // The decoder takes an empty file for an error.
		return newLineReader(r, size), nil
	}
	decoded, err := charset.NewReader(bufio.NewReaderSize(r, 1<<16), "")
	if err != nil {
		return nil, err
	}
	return newLineReader(withoutBOM(decoded), size), nil // The decoder leaves the mark in the text.
}
