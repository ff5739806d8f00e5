// Package vtklegacy reads VTK's legacy files, which end in .vtk: text or binary, up to version 5.1.
package vtklegacy

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const (
	mark        = "# vtk DataFile"
	bom         = "\xef\xbb\xbf"
	exportAgain = "Correct it, or export the file again."
)

// Is reports whether a file that starts with these bytes is a legacy VTK file.
func Is(head []byte) bool {
	head = bytes.TrimSpace(bytes.TrimPrefix(head, []byte(bom)))
	return len(head) >= len(mark) && bytes.EqualFold(head[:len(mark)], []byte(mark))
}

// Read describes a legacy VTK file. It steps over binary values, but has to count those in text.
func Read(src dataset.Source) (*dataset.File, error) {
	section, err := src.From(0)
	if err != nil {
		return nil, err
	}
	defer section.Close()

	p := parser{cursor: newCursor(section.SectionReader), src: src}
	p.geometry.Spacing = [3]float64{1, 1, 1}
	p.readHeader()
	for word := p.word(); word != "" && p.err == nil; word = p.word() {
		p.readSection(word)
	}
	if p.readErr != nil {
		return nil, decode.InFile(src.Name, p.readErr)
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.describe()
}

// parser gathers where the parts of a file lie. Once it has an error its methods return zeros,
// so a run of them needs one check at the end.
type parser struct {
	cursor
	src dataset.Source
	err error

	kind    string // This is the word after DATASET, in upper case.
	keyword string // This one began the current section.
	last    *block // This was the last run of values, unless something else has come since.

	structure
	attributes
}

// lineNumber is for messages. Binary files have none that an editor would agree with.
func (p *parser) lineNumber() int {
	if p.isBinary {
		return 0
	}
	return p.line
}

// refuse records an error at the current line, unless there has been one, and returns it for its remedy.
func (p *parser) refuse(format string, args ...any) *fault.Error {
	e := decode.RefuseLine(p.lineNumber(), format, args...)
	if p.err == nil {
		p.err = e
	}
	return e
}

func (p *parser) readHeader() {
	if !Is(p.ahead()) {
		p.refuse("the file does not start with %q", mark).Try("Give it the extension of its real format, or export it as a legacy VTK file.")
		return
	}
	p.offset = int64(len(p.ahead()) - len(bytes.TrimPrefix(p.ahead(), []byte(bom))))
	p.skipBlanks()
	p.restOfLine() // The version does not matter, since the keywords tell the layouts apart.
	p.restOfLine() // This is the title.

	p.keyword = "the header"
	switch format := p.argument(); strings.ToUpper(format) {
	case "ASCII":
	case "BINARY":
		p.isBinary = true
	default:
		p.refuse("the header has %.40q in place of ASCII or BINARY", format).Try("Put a title on the second line, and ASCII or BINARY on the third.")
	}
	if p.accept("DATASET") {
		p.readKind()
	}
}

// readSection reads what belongs to a word that should be a keyword.
func (p *parser) readSection(word string) {
	if word[0] == '#' && !p.isBinary {
		p.restOfLine()
		return
	}
	p.keyword = strings.ToUpper(word)
	previous := p.last
	p.last = nil
	if p.readStructure() || p.readAttribute() {
		return
	}

	_, isNumber := decode.Float([]byte(word))
	switch {
	case previous != nil && p.isBinary && !isKeywordLike(word):
		p.refuse("%s does not end after the %d values that its header gives", previous.what, previous.count).
			Try("Check its count and its type, and that the file was written and copied in binary mode.")
	case previous != nil && isNumber:
		p.refuse("%s has more than the %d values that its header gives", previous.what, previous.count).Try("Correct the count, or export the file again.")
	case p.left() == 0:
		p.refuse("the file ends in %.40q, which is no keyword", word).Try(decode.CutShortRemedy)
	default:
		p.refuse("%.40q is no keyword that can stand here", word).Try("Check its spelling, the kind of DATASET, and the count of any FIELD before it.")
	}
}

func isKeywordLike(word string) bool {
	return len(word) > 3 && strings.Trim(strings.ToUpper(word), "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
}

// argument takes a word that the current keyword needs.
func (p *parser) argument() string {
	if p.err != nil {
		return ""
	}
	word := p.word()
	if word == "" {
		p.refuse("the file ends in the middle of %s", p.keyword).Try(decode.CutShortRemedy)
	}
	return word
}

func (p *parser) integer() int {
	word := p.argument()
	n, err := strconv.Atoi(word)
	if err != nil {
		p.refuse("%s has %.40q in place of a whole number", p.keyword, word).Try(exportAgain)
		return 0
	}
	return n
}

func (p *parser) count() int {
	n := p.integer()
	if n < 0 {
		p.refuse("%s has the negative count %d", p.keyword, n).Try(exportAgain)
		return 0
	}
	return n
}

func (p *parser) numbers(dst []float64) {
	for i := range dst {
		word := p.argument()
		v, ok := decode.Float([]byte(word))
		if !ok || math.IsNaN(v) || math.IsInf(v, 0) {
			p.refuse("%s has %.40q in place of a finite number", p.keyword, word).Try("Give it %d numbers.", len(dst))
		}
		dst[i] = v
	}
}
