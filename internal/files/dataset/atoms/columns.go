package atoms

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/files/decode"
)

// dumpColumns is the columns of a dump that no array has taken yet, under their names.
type dumpColumns map[string]int

// take removes columns, and returns the property that they make.
func (c dumpColumns) take(name string, columns ...string) property {
	p := property{name: name, kind: kindOf(columns[0])}
	if columns[0] != name {
		p.components = columns
	}
	for _, column := range columns {
		p.columns = append(p.columns, c[column])
		delete(c, column)
	}
	return p
}

func (c dumpColumns) has(name string) bool {
	_, ok := c[name]
	return ok
}

// kindOf knows the columns that LAMMPS prints as integers.
func kindOf(column string) kind {
	switch {
	case column == "id":
		return idKind
	case slices.Contains([]string{"type", "mol", "proc", "procp1", "ix", "iy", "iz"}, column),
		strings.HasPrefix(column, "i_"), strings.HasPrefix(column, "i2_"):
		return intKind
	}
	return realKind
}

// unitsOf returns the units of position, velocity and force in one of LAMMPS's styles. Those of lj have no names.
func unitsOf(style string) map[string]string {
	units := map[string][3]string{
		"real":     {"Å", "Å/fs", "kcal/(mol Å)"},
		"metal":    {"Å", "Å/ps", "eV/Å"},
		"si":       {"m", "m/s", "N"},
		"cgs":      {"cm", "cm/s", "dyn"},
		"electron": {"bohr", "bohr/atu", "hartree/bohr"},
		"micro":    {"µm", "µm/µs", "pg µm/µs²"},
		"nano":     {"nm", "nm/ns", "ag nm/ns²"},
	}[style]
	return map[string]string{"position": units[0], "unwrapped": units[0], "velocity": units[1], "force": units[2]}
}

// layoutOf returns the layout of the named columns. The first row shows whether the types are labels.
func (x *dumpIndex) layoutOf(header string, first [][]byte, line int) (*layout, error) {
	key := fmt.Sprint(x.units, "\n", header, first == nil)
	if l := x.layouts[key]; l != nil {
		return l, nil
	}
	names := strings.Fields(header)
	if len(names) == 0 {
		names = []string{"id", "type", "xs", "ys", "zs"}
		if len(first) == 8 { // Those dumps could add the image flags, and nothing else.
			names = append(names, "ix", "iy", "iz")
		}
	}
	free := dumpColumns{}
	for column, name := range slices.Backward(names) { // Of two with one name, the first stays.
		free[name] = column
	}
	l := &layout{width: len(names), isNamed: true, id: -1}
	if free.has("id") {
		l.id = free["id"]
	}
	if !l.takePosition(free) {
		return nil, decode.RefuseLine(line, "the columns %.80q have no positions: x y z, xs ys zs, xu yu zu or xsu ysu zsu", strings.TrimSpace(header)).Try(dumpRemedy)
	}
	x.takeTypes(l, free, free.has("type") && free["type"] < len(first) && !isNumber(first[free["type"]]))

	groups, units := groupsOf(names, free), unitsOf(x.units)
	l.position.unit = units["position"]
	for _, name := range names {
		if !free.has(name) {
			continue
		}
		g, ok := groups[name]
		if !ok {
			g = &group{name: name, columns: []string{name}}
		}
		p := free.take(g.name, g.columns...)
		p.unit, p.isMinor = units[g.name], g.isMinor || name == "id"
		if name == "typelabel" {
			p.kind, p.labels = labelKind, x.labelsOf(name, nil)
		}
		l.add(p)
	}
	x.layouts[key] = l
	return l, nil
}

// takePosition reports whether there are columns for it. It leaves scaled ones free, to be an array too.
func (l *layout) takePosition(free dumpColumns) bool {
	axes := []string{"x", "y", "z"}
	if !slices.ContainsFunc([]string{"z", "zs", "zu", "zsu"}, free.has) {
		axes = axes[:2]
	}
	// The last two are for slabs, which may be unwrapped along only some axes.
	for _, suffixes := range [][]string{{""}, {"s"}, {"u"}, {"su"}, {"", "u"}, {"s", "su"}} {
		var names []string
		for _, axis := range axes {
			if i := slices.IndexFunc(suffixes, func(suffix string) bool { return free.has(axis + suffix) }); i >= 0 {
				names = append(names, axis+suffixes[i])
			}
		}
		if len(names) < len(axes) {
			continue
		}
		l.isScaled = strings.HasPrefix(suffixes[0], "s")
		l.position = property{name: "position"}
		for _, name := range names {
			l.position.columns = append(l.position.columns, free[name])
			if !l.isScaled {
				delete(free, name)
			}
		}
		return true
	}
	return false
}

// takeTypes adds the array type, and the array element if there is such a column.
func (x *dumpIndex) takeTypes(l *layout, free dumpColumns, typeIsText bool) {
	nameColumn := ""
	if free.has("element") {
		nameColumn = "element"
	} else if free.has("typelabel") {
		nameColumn = "typelabel"
	}
	switch {
	case typeIsText:
		p := free.take("type", "type")
		p.kind, p.labels = labelKind, x.labelsOf("type", typeNameOf)
		l.add(p)
	case free.has("type"):
		if nameColumn != "" {
			l.typeNames, l.typeColumn, l.nameColumn = &x.typeNames, free["type"], free[nameColumn]
			l.labelWidth = max(l.typeColumn, l.nameColumn) + 1
		}
		l.add(free.take("type", "type"))
	case nameColumn != "":
		l.add(property{name: "type", kind: labelKind, columns: []int{free[nameColumn]}, labels: x.labelsOf(nameColumn, nil)})
	default:
		l.add(property{name: "type", kind: intKind})
	}
	if free.has("element") {
		p := free.take("element", "element")
		p.kind, p.labels = elementKind, x.labelsOf("element", nil)
		l.add(p)
		l.gatherFor(p)
	}
}

// group is columns that are the components of one array.
type group struct {
	name    string
	columns []string
	isMinor bool
}

// groupsOf returns the group of each free column that has one.
func groupsOf(names []string, free dumpColumns) map[string]*group {
	groups := map[string]*group{}
	for _, g := range []*group{
		{"velocity", []string{"vx", "vy", "vz"}, false},
		{"force", []string{"fx", "fy", "fz"}, false},
		{"scaled", []string{"xs", "ys", "zs"}, true},
		{"unwrapped", []string{"xu", "yu", "zu"}, true},
		{"scaled_unwrapped", []string{"xsu", "ysu", "zsu"}, true},
	} {
		if !free.has(g.columns[0]) || !free.has(g.columns[1]) {
			continue
		}
		if !free.has(g.columns[2]) {
			g.columns = g.columns[:2]
		}
		for _, column := range g.columns {
			groups[column] = g
		}
	}
	indexed := map[string]*group{}
	for _, name := range names {
		base, _, ok := cutIndex(name)
		if !ok || groups[name] != nil {
			continue
		}
		if indexed[base] == nil {
			indexed[base] = &group{name: base}
		}
		groups[name] = indexed[base]
		groups[name].columns = append(groups[name].columns, name)
	}
	for _, g := range indexed {
		slices.SortStableFunc(g.columns, func(a, b string) int {
			_, i, _ := cutIndex(a)
			_, j, _ := cutIndex(b)
			return cmp.Compare(i, j)
		})
	}
	return groups
}

// cutIndex parts a name such as "c_stress[2]".
func cutIndex(name string) (base string, index int, ok bool) {
	base, rest, _ := strings.Cut(name, "[")
	digits, isClosed := strings.CutSuffix(rest, "]")
	index, err := strconv.Atoi(digits)
	return base, index, base != "" && isClosed && err == nil
}
