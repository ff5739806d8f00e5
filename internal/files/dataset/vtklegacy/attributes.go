package vtklegacy

import (
	"fmt"
	"strconv"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// attributes is what a file has said of its arrays.
type attributes struct {
	arrays           []*dataset.Array
	scalars, vectors []*dataset.Array // These may be the active one.
	time             *block

	groups []group // The last is the current one.
}

// group is a POINT_DATA or a CELL_DATA line, which sets the length of the arrays after it.
type group struct {
	keyword string
	place   dataset.Place
	tuples  int
	line    int
	isUsed  bool
}

// readAttribute reads the current section if it is about arrays, and reports whether it was.
func (p *parser) readAttribute() bool {
	switch p.keyword {
	case "POINT_DATA":
		p.startGroup(dataset.OnPoints)
	case "CELL_DATA":
		p.startGroup(dataset.OnCells)
	case "FIELD":
		p.readField()
	case "SCALARS":
		name, typeName := p.argument(), p.argument()
		p.scalars = append(p.scalars, p.readGroupArray(name, typeName, p.readScalarsHeader()))
	case "COLOR_SCALARS":
		p.readColours()
	case "VECTORS":
		p.vectors = append(p.vectors, p.readGroupArray(p.argument(), p.argument(), 3))
	case "TENSORS":
		p.readGroupArray(p.argument(), p.argument(), 9)
	case "TENSORS6":
		p.readGroupArray(p.argument(), p.argument(), 6)
	case "NORMALS":
		markMinor(p.readGroupArray(p.argument(), p.argument(), 3))
	case "TEXTURE_COORDINATES":
		name, components := p.argument(), p.count()
		markMinor(p.readGroupArray(name, p.argument(), components))
	case "GLOBAL_IDS", "PEDIGREE_IDS", "EDGE_FLAGS":
		markMinor(p.readGroupArray(p.argument(), p.argument(), 1))
	case "LOOKUP_TABLE":
		name, colours := p.argument(), p.count()
		p.readBlock(fmt.Sprintf("the lookup table %.40q", name), "unsigned_char", colours, 4)
	default:
		return false
	}
	return true
}

func markMinor(a *dataset.Array) {
	if a != nil {
		a.Minor = true
	}
}

func (p *parser) startGroup(place dataset.Place) {
	tuples := p.count()
	if p.kind == "" {
		place = dataset.Free
	}
	p.groups = append(p.groups, group{keyword: p.keyword, place: place, tuples: tuples, line: p.lineNumber()})
}

// readScalarsHeader reads what may follow the type of SCALARS: the number of components, which it
// returns, and the name of a lookup table.
func (p *parser) readScalarsHeader() int {
	afterType, isOnLine := p.position, p.hasWordOnLine()
	components, err := strconv.Atoi(p.word())
	if err != nil {
		p.position, components = afterType, 1
	}
	if p.accept("LOOKUP_TABLE") {
		if p.hasWordOnLine() {
			p.word()
		}
		return components
	}
	if !isOnLine { // Any number was the first value.
		p.position, components = afterType, 1
	}
	p.refuseCutTable()
	return components
}

// refuseCutTable keeps a file that ends within the word LOOKUP_TABLE from having those letters as its values.
func (p *parser) refuseCutTable() {
	before := p.position
	word := strings.ToUpper(p.word())
	const keyword = "LOOKUP_TABLE"
	if word != "" && p.left() == 0 && word == keyword[:min(len(word), len(keyword))] {
		p.refuse("the file ends in the middle of %s", p.keyword).Try(decode.CutShortRemedy)
	}
	p.position = before
}

func (p *parser) readColours() {
	name, components := p.argument(), p.count()
	a, values := p.readArray(name, "unsigned_char", p.currentGroup(), components)
	if a != nil && !p.isBinary {
		values.encoding = fractions
	}
	p.scalars = append(p.scalars, a)
}

func (p *parser) currentGroup() *group {
	if len(p.groups) == 0 {
		p.refuse("%s comes before any POINT_DATA or CELL_DATA", p.keyword).Try("Put a line such as POINT_DATA 100 before it, with the number of points.")
		return &group{}
	}
	return &p.groups[len(p.groups)-1]
}

func (p *parser) readGroupArray(name, typeName string, components int) *dataset.Array {
	a, _ := p.readArray(name, typeName, p.currentGroup(), components)
	return a
}

// readArray adds the array whose values come next. It returns nil for strings, and after an error.
func (p *parser) readArray(name, typeName string, g *group, components int) (*dataset.Array, *block) {
	name = unescape(name)
	what := fmt.Sprintf("the array %.40q", name)
	if components < 1 {
		p.refuse("%s has %d components", what, components).Try("Give it one at least.")
		return nil, nil
	}
	values := p.readBlock(what, typeName, g.tuples, components)
	names, unit := p.readMetadata(components)
	if values == nil {
		return nil, nil
	}
	a := &dataset.Array{
		Name: name, Place: g.place, Scalar: values.scalar, Shape: []int{g.tuples},
		Components: components, ComponentNames: names, Unit: unit, Open: values.open,
	}
	g.isUsed = true
	p.arrays = append(p.arrays, a)
	return a, values
}

// readField reads a list of arrays. They belong to the points or the cells if they come after
// POINT_DATA or CELL_DATA and have its length.
func (p *parser) readField() {
	p.argument() // The list's own name says nothing.
	for left := p.count(); left > 0 && p.err == nil; left-- {
		name := p.argument()
		if name == "NULL_ARRAY" {
			continue
		}
		components, tuples, typeName := p.count(), p.count(), p.argument()
		g := &group{place: dataset.Free, tuples: tuples}
		if len(p.groups) > 0 && p.currentGroup().tuples == tuples {
			g = p.currentGroup()
		}
		a, values := p.readArray(name, typeName, g, components)
		if a == nil || a.Place != dataset.Free || values.count != 1 {
			continue
		}
		switch strings.ToUpper(name) {
		case "TIME", "TIMEVALUE":
			p.time = values
			a.Minor = true
		case "CYCLE":
			a.Minor = true
		}
	}
}
