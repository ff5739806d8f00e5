package atoms

import (
	"bytes"
	"fmt"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// kind is how the words of a column become values.
type kind int

const (
	realKind    kind = iota
	intKind          // It has 32 bits.
	idKind           // It has as many digits as a double holds.
	logicalKind      // It is T or F.
	labelKind        // The value is the number of the word's label.
	elementKind      // The value is the atomic number of the word's label.
)

func (k kind) scalar() elem.Scalar {
	switch k {
	case realKind:
		return elem.Double
	case idKind:
		return elem.Long
	case logicalKind:
		return elem.UChar
	}
	return elem.Int
}

// property is the columns that make one array.
type property struct {
	name       string
	kind       kind
	columns    []int // They are counted from 0. Without any, every atom has the value 1.
	components []string
	labels     *labels // The two kinds that are made from labels have these.
	unit       string
	isMinor    bool
}

// layout is the meaning of a frame's columns. Frames with the same header share one.
type layout struct {
	width   int
	isNamed bool // The header names every column, so a row has no others.

	position   property // It has two columns or three.
	isScaled   bool     // The positions are fractions of the box's edges.
	id         int      // This column puts the atoms in order, unless it is -1.
	properties []property
	taken      map[string]bool // The properties have these names.

	labelled   []property // The index gathers the labels of these.
	labelWidth int        // It needs so many columns for that.

	// typeNames, unless nil, gathers the label in nameColumn of each number in typeColumn.
	typeNames              *typeNames
	typeColumn, nameColumn int
}

// add appends a property, with a number after its name if that is taken.
func (l *layout) add(p property) {
	if l.taken == nil {
		l.taken = map[string]bool{}
	}
	if l.taken[p.name] {
		name := p.name
		for n := 2; l.taken[p.name]; n = max(n+1, len(l.properties)) {
			p.name = fmt.Sprintf("%s_%d", name, n)
		}
	}
	l.taken[p.name] = true
	l.properties = append(l.properties, p)
	if p.kind == labelKind {
		l.gatherFor(p)
	}
}

// gatherFor has the index gather the labels of a property.
func (l *layout) gatherFor(p property) {
	l.labelled = append(l.labelled, p)
	l.labelWidth = max(l.labelWidth, slices.Max(p.columns)+1)
}

// addSpecies appends the two arrays that a column of elements gives.
func (l *layout) addSpecies(column int, species *labels) {
	l.add(property{name: "type", kind: labelKind, columns: []int{column}, labels: species})
	l.add(property{name: "element", kind: elementKind, columns: []int{column}, labels: species})
}

// gather notes the labels in a row of at least labelWidth words.
func (l *layout) gather(words [][]byte) {
	for i := range l.labelled {
		p := &l.labelled[i]
		for _, column := range p.columns {
			p.labels.add(words[column])
		}
	}
	if l.typeNames != nil {
		l.typeNames.add(words[l.typeColumn], words[l.nameColumn])
	}
}

// parse returns the value of one of the property's words.
func (p *property) parse(word []byte) (v float64, ok bool) {
	switch p.kind {
	case realKind:
		return decode.Float(word)
	case intKind:
		v, ok = decode.Float(word)
		return v, ok && v == float64(int32(v))
	case idKind:
		id, ok := parseID(word)
		return float64(id), ok
	case logicalKind:
		for v, spellings := range [2][3]string{{"f", "false", "0"}, {"t", "true", "1"}} {
			for _, spelling := range spellings {
				if bytes.EqualFold(word, []byte(spelling)) {
					return float64(v), true
				}
			}
		}
		return 0, false
	}
	number, ok := p.labels.numbers[string(word)]
	if ok && p.kind == elementKind {
		number = p.labels.elements[number-1]
	}
	return float64(number), ok
}

// refuse is the error for a word that parse does not take.
func (p *property) refuse(line int, word []byte) error {
	wanted := "a number"
	switch p.kind {
	case intKind:
		wanted = "a whole number of 32 bits"
	case idKind:
		wanted = "a whole number of up to 15 digits"
	case logicalKind:
		wanted = "T or F"
	case labelKind, elementKind:
		return decode.RefuseLine(line, "the label %.40q was not there when the file was opened", word).Try(changedRemedy)
	}
	return decode.RefuseLine(line, "%.40q has %.40q, which is not %s", p.name, word, wanted).Try(correctRemedy)
}
