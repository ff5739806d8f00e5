package atoms

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// maxColumns is the most that Properties may claim, which is far more than any descriptor of atoms has.
const maxColumns = 1 << 16

// comment has the values that matter in the second line of an XYZ frame, or nil for each that is absent.
type comment struct {
	lattice, origin, properties, time []byte
	isFromLAMMPS                      bool // Its xyz dumps have types where others have atomic numbers.
}

// parseComment finds the pairs of keys and values. Any other text is a remark, so nothing here is an error.
func parseComment(line []byte) comment {
	line = bytes.TrimSpace(line)
	c := comment{isFromLAMMPS: bytes.HasPrefix(line, []byte("Atoms. Timestep:"))}
	for len(line) > 0 {
		key, rest := cutToken(line, " \t=,")
		line = bytes.TrimLeft(rest, " \t,")
		if !bytes.HasPrefix(line, []byte("=")) {
			continue
		}
		value, rest := cutToken(bytes.TrimLeft(line[1:], " \t"), " \t")
		line = bytes.TrimLeft(rest, " \t,")
		switch {
		case bytes.EqualFold(key, []byte("lattice")):
			c.lattice = value
		case bytes.EqualFold(key, []byte("origin")):
			c.origin = value
		case bytes.EqualFold(key, []byte("time")):
			c.time = value
		case bytes.EqualFold(key, []byte("properties")) && bytes.Contains(value, []byte(":")):
			c.properties = value
		}
	}
	return c
}

// cutToken takes what lies in quotes or brackets, or else all before the first of the stops.
func cutToken(text []byte, stops string) (token, rest []byte) {
	if len(text) == 0 {
		return nil, nil
	}
	if pair := strings.IndexByte(`"'{[`, text[0]); pair >= 0 {
		closer, depth := `"'}]`[pair], 1
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case closer:
				depth--
			case text[0]:
				depth++
			}
			if depth == 0 {
				return text[1:i], text[i+1:]
			}
		}
		return text[1:], nil
	}
	if end := bytes.IndexAny(text, stops); end >= 0 {
		return text[:end], text[end:]
	}
	return text, nil
}

// numbersIn fills numbers from a list, and reports whether it has just so many.
func numbersIn(list []byte, numbers []float64) bool {
	n := 0
	for word := range bytes.FieldsFuncSeq(list, func(r rune) bool { return r <= ' ' || strings.ContainsRune(",[]", r) }) {
		v, ok := decode.Float(word)
		if !ok || n == len(numbers) {
			return false
		}
		numbers[n] = v
		n++
	}
	return n == len(numbers)
}

// box returns nil if the comment has no lattice. Without Properties, "lattice = fcc" is only a remark.
func (c comment) box(line int) (*dataset.Box, error) {
	var edges [9]float64
	if !numbersIn(c.lattice, edges[:]) && c.lattice != nil {
		if c.properties == nil {
			return nil, nil
		}
		return nil, decode.RefuseLine(line, "the Lattice %.40q is not nine numbers", c.lattice).Try(`Write its three edges as Lattice="ax ay az bx by bz cx cy cz".`)
	}
	if edges == [9]float64{} {
		return nil, nil
	}
	box := &dataset.Box{Edges: [3][3]float64{[3]float64(edges[:3]), [3]float64(edges[3:6]), [3]float64(edges[6:])}}
	// Collections of structures also use the key to say where each came from.
	if !numbersIn(c.origin, box.Corner[:]) {
		box.Corner = [3]float64{}
	}
	return box, nil
}

// parseProperties reads a list such as "species:S:1:pos:R:3", and returns the number of its columns too.
func (x *xyzIndex) parseProperties(list string, line int) (properties []property, width int, err error) {
	kinds := map[string]kind{"R": realKind, "I": intKind, "L": logicalKind, "S": labelKind}
	for triple := range slices.Chunk(strings.Split(strings.TrimSuffix(list, ":"), ":"), 3) {
		given := strings.Join(triple, ":")
		triple = append(triple, "", "")
		k, isKind := kinds[strings.ToUpper(triple[1])]
		count, err := strconv.Atoi(triple[2])
		if triple[0] == "" || !isKind || err != nil || count < 1 {
			return nil, 0, decode.RefuseLine(line, "Properties has %.40q, which is not a name, a type and a count", given).
				Try("Write each as in pos:R:3, with the type S, R, I or L.")
		}
		if count > maxColumns-width {
			return nil, 0, decode.RefuseLine(line, "Properties claims more than %d columns at %.40q", maxColumns, given).Try(correctRemedy)
		}
		for len(x.columns) < width+count {
			x.columns = append(x.columns, len(x.columns))
		}
		properties = append(properties, property{
			name: triple[0], kind: k, columns: x.columns[width:][:count], isMinor: strings.EqualFold(triple[0], "id"),
		})
		width += count
	}
	return properties, width, nil
}

func (x *xyzIndex) extendedLayout(list string, species *labels, line int) (*layout, error) {
	properties, width, err := x.parseProperties(list, line)
	if err != nil {
		return nil, err
	}
	// take removes the first property that has so many columns and one of the names, the earlier the better.
	take := func(columns int, names ...string) (property, bool) {
		for _, name := range names {
			for i, p := range properties {
				if strings.EqualFold(p.name, name) && len(p.columns) == columns {
					properties = slices.Delete(properties, i, i+1)
					return p, true
				}
			}
		}
		return property{}, false
	}
	position, ok := take(3, "pos", "positions")
	if !ok {
		return nil, decode.RefuseLine(line, "Properties has no pos of three columns").Try("Name the columns of the positions pos:R:3.")
	}
	l := &layout{width: width, isNamed: true, id: -1, position: property{name: "position", columns: position.columns}}
	if p, ok := take(1, "species", "Z", "element"); ok {
		l.addSpecies(p.columns[0], species)
	} else if p, ok := take(1, "type"); ok {
		l.addSpecies(p.columns[0], x.labelsOf("type", typeNameOf))
	} else {
		l.add(property{name: "type", kind: intKind})
	}
	for _, p := range properties {
		if p.kind == labelKind {
			p.labels = x.labelsOf("property "+p.name, nil)
		}
		l.add(p)
	}
	return l, nil
}
