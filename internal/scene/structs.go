package scene

import (
	"regexp"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// Unmeasured returns what stands in for a struct's layout where there is no device to ask.
func Unmeasured(name string) *elem.Struct { return &elem.Struct{Name: name, Size: 1} }

func isUnmeasured(s *elem.Struct) bool { return s != nil && s.Fields == nil }

// LacksLayouts reports whether the scene has buffers of structs, and was read without a device.
// All that names their fields is then left out, and has not been checked.
func (s *Scene) LacksLayouts() bool {
	for _, layout := range s.loader.layouts {
		if isUnmeasured(layout) {
			return true
		}
	}
	return false
}

var structName = regexp.MustCompile(`^((struct|union) )?[A-Za-z_]\w*$`)

// namesStruct reports whether a buffer's type can only be one that the scene's sources define.
func namesStruct(n *tomldoc.Node) bool {
	name, _ := n.AsText()
	_, isPlain := elem.Parse(name)
	return !isPlain && structName.MatchString(name)
}

func (l *loader) declareProgram(n *tomldoc.Node) {
	l.program = &symbol{name: "[program]", read: func() { l.readProgram(n) }}
	if n != nil {
		l.program.pos = n.Pos
	}
}

// readStructs reads the program, and gives each buffer of structs its type.
func (l *loader) readStructs() {
	l.resolve(l.program)
	for _, sym := range l.symbols {
		l.settle(sym)
	}
}

// settle resolves a symbol and, for a buffer of structs, finds its type too. That is kept apart from
// the buffer's size, which the defines that shape the struct may use.
func (l *loader) settle(sym *symbol) {
	l.resolve(sym)
	d := sym.draft
	if d == nil || d.structKey == nil || d.settled || sym.reading {
		return
	}
	d.settled = true
	d.Type.Struct = l.scene.loader.layoutOf(d.structKey)
	if d.Type.Struct == nil || !l.checkStructKeys(d) || sym.buffer == nil {
		sym.buffer = nil
		return
	}
	l.readStartingFill(d)
	l.matchFields(d)
	if !d.isOld {
		l.scene.Buffers = append(l.scene.Buffers, d.Buffer)
	}
}

// layoutOf returns the struct that n names, or nil after an error.
func (l *loader) layoutOf(n *tomldoc.Node) *elem.Struct {
	name := n.Text("")
	if layout := l.layouts[name]; layout != nil {
		return layout
	}
	l.resolve(l.program)
	program := l.scene.Program
	if !l.program.resolved {
		return nil
	}
	var layout *elem.Struct
	var others []string
	var err error
	if l.options.Measure != nil {
		layout, others, err = l.options.Measure(program.Sources, name)
	}
	switch {
	case err != nil:
		l.report(err, n.Pos)
	case layout == nil && !program.Incomplete:
		refuseType(n, others)
	}
	l.layouts[name] = layout
	return layout
}

// refuseType records that n names no type. The structs are those that would have done too.
func refuseType(n *tomldoc.Node, structs []string) {
	name, scalars := n.Text(""), strings.Fields("char uchar short ushort int uint long ulong half float double")
	e := n.Errorf("unknown type %q", name)
	switch {
	case strings.Contains(name, "complex"):
		e.Try("A complex number is a float2 or a double2, with its real part in x.")
	case structs == nil:
		e.Suggest(name, "scalar types", scalars).Fix += " Add 2, 3, 4, 8 or 16 for a vector."
	default:
		e.Suggest(name, "structs and scalar types", slices.Concat(structs, scalars)).Fix += " Add 2, 3, 4, 8 or 16 to a scalar for a vector."
	}
}

// checkStructKeys reports whether a buffer of structs has a size, and none of the keys that need numbers.
func (l *loader) checkStructKeys(d *bufferDraft) bool {
	errorsBefore := l.errs.Len()
	refused := []*tomldoc.Node{d.values, d.columns, d.rim}
	for _, key := range []string{"fit", "place", "align", "turn", "mask", "threshold", "origin", "part", "join", "vertices", "raw"} {
		refused = append(refused, d.read[key])
	}
	for _, n := range refused {
		if n != nil {
			n.Errorf("%s is %s, which cannot have the key %s", d.Name, fault.A(d.Kind()), n.Key).
				Try("Give plain buffers those contents, and put them into the structs in an [[init]] pass.")
		}
	}
	if d.size == nil && d.file == nil && d.loaded == nil && l.errs.Len() == errorsBefore {
		l.errs.Inputf(d.Pos, "%s has no size", d.Name).Try(`Add one, as in size = "n"; or give it a file.`)
	}
	return l.errs.Len() == errorsBefore
}
