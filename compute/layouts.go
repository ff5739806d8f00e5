package compute

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// Layouts tells a scene that is being loaded how a device's compiler lays out the structs of its sources.
// It keeps the programs that it builds until Release, so that Compile finds them in the cache.
type Layouts struct {
	// Connect gives the device, and is called only if one is needed. If it is nil, no struct is measured.
	Connect func() (*cl.Context, error)
	Cache   *Cache

	borrowed []*program
}

// Release gives the programs back to the cache.
func (l *Layouts) Release() {
	for _, p := range l.borrowed {
		l.Cache.giveBack(p)
	}
	l.borrowed = nil
}

// Measure is scene.Options.Measure.
func (l *Layouts) Measure(sources []*scene.Source, name string) (layout *elem.Struct, others []string, err error) {
	var first *scene.Source
	for _, source := range sources {
		found, declared, err := l.measureIn(source, name)
		switch {
		case err != nil:
			return nil, nil, err
		case found == nil:
			others = append(others, declared...)
		case layout == nil:
			layout, first = found, source
		case found.Layout() != layout.Layout():
			return nil, nil, fault.Inputf(fault.Pos{}, "%s and %s define %s in different ways", first.Name, source.Name, name).
				Try("Define it once, in a header that both include.\nIn %s it is %s.\nIn %s it is %s.", first.Name, layout.Layout(), source.Name, found.Layout())
		}
	}
	slices.Sort(others)
	return layout, slices.Compact(others), nil
}

// measureIn gives the layout of a struct, or else the names of those that the source has.
func (l *Layouts) measureIn(source *scene.Source, name string) (*elem.Struct, []string, error) {
	if source.Binary {
		return nil, nil, nil
	}
	unit, err := expand(source)
	if err != nil {
		return nil, nil, err
	}
	// Most names that no source has are typing mistakes, which need no device to be found.
	text := optionMacros(source.Options) + unit.text()
	if !strings.Contains(text, name[strings.LastIndex(name, " ")+1:]) {
		inAnyBranch := ctext.ReadTypes(ctext.Preprocess(ctext.Lines(text), func(ctext.Line) bool { return true }))
		if _, _, pasted := inAnyBranch.Find(name); !pasted {
			return nil, inAnyBranch.RecordNames(), nil
		}
	}
	if l.Connect == nil {
		return scene.Unmeasured(name), nil, nil
	}
	context, err := l.Connect()
	if err != nil {
		return nil, nil, err
	}
	p, err := l.Cache.borrow(context, source, cacheKey(source), false)
	if err != nil {
		return nil, nil, err
	}
	l.borrowed = append(l.borrowed, p)
	layout, err := p.layoutOf(name)
	if layout != nil || err != nil {
		return layout, nil, err
	}
	return nil, p.structs.types.RecordNames(), nil
}

// knownStructs is what has been found out about the structs of one built program.
type knownStructs struct {
	types   ctext.Types // It is nil until a struct is looked for.
	layouts map[string]*elem.Struct
}

// maxStructBytes is far more than an element needs. Tandem keeps some things for each number of a struct.
const maxStructBytes = 1 << 20

// layoutOf measures a struct. It returns nil if the program has no type of that name. The text gives
// the names of the fields, and the compiler their places and sizes.
func (p *program) layoutOf(name string) (*elem.Struct, error) {
	known := p.structs
	if known.types == nil {
		code, err := p.preprocess(optionMacros(p.source.Options)+p.text, defineOption.ReplaceAllString(p.options, ""))
		if err != nil {
			return nil, p.cannotMeasure(name, err)
		}
		known.types = ctext.ReadTypes(code)
	}
	t, written, found := known.types.Find(name)
	switch {
	case !found || known.layouts[name] != nil:
		return known.layouts[name], nil
	case t.Record == nil || t.Axes > 0:
		e := fault.Inputf(fault.Pos{}, "%s in %s is no struct", name, p.source.Name).Try("Make it the one member of a struct.")
		if plain, isPlain := elem.Parse(t.Spelling); isPlain && t.Axes == 0 {
			e.Try("Write type = %q. Kernels may still call it %s.", plain.String(), name)
		}
		return nil, e
	}
	m := &measurement{program: p, parts: []string{""}}
	m.list(t.Record, "")
	if err := m.ask(written); err != nil {
		return nil, p.cannotMeasure(name, err)
	}
	if size := m.size(""); size == 0 || size > maxStructBytes {
		return nil, fault.Inputf(fault.Pos{}, "%s has %s", name, fault.Bytes(int64(size))).
			Try("A buffer's struct has from 1 byte to %s. Make a long array a buffer of its own.", fault.Bytes(maxStructBytes))
	}
	known.layouts[name] = m.layout(name, t.Record, "")
	return known.layouts[name], nil
}

func (p *program) cannotMeasure(name string, why error) error {
	return fault.Inputf(fault.Pos{}, "the compiler of %s cannot measure %s in %s", p.context.Device.Name, name, p.source.Name).
		Try("Give the struct only numbers, vectors, structs, and arrays of a fixed length.\n%v", why)
}

// measurement asks the compiler about one struct.
type measurement struct {
	program *program
	// parts are written as they follow the struct's name, as in ".a[0].b". The first is the struct itself.
	parts     []string
	names     []string // These are the members' names.
	spellings []string // These are the types that only the compiler knows, such as size_t.

	answers []int // Each part has its offset, and then its size.
}

// list adds the members of a record, and the first element along each axis of its arrays.
func (m *measurement) list(record *ctext.Record, path string) {
	for _, member := range record.Members {
		part := path + "." + member.Name
		m.parts = append(m.parts, part)
		m.names = append(m.names, member.Name)
		for range member.Axes {
			part += "[0]"
			m.parts = append(m.parts, part)
		}
		if member.Record != nil {
			m.list(member.Record, part)
		} else if _, plain := elem.Parse(member.Spelling); !plain && member.Spelling != "" {
			m.spellings = append(m.spellings, member.Spelling)
		}
	}
}

func (m *measurement) ask(written string) (err error) {
	var lines strings.Builder
	// The names have had their macros expanded, and a macro that is defined later must not change them.
	for _, name := range append(m.names, written[strings.LastIndex(written, " ")+1:]) {
		if name != "defined" {
			fmt.Fprintln(&lines, "#undef", name)
		}
	}
	fmt.Fprintf(&lines, "typedef %s __tandem_struct;\n#define __TANDEM_PARTS(X)", written)
	for i := 1; i < len(m.parts); i++ {
		fmt.Fprintf(&lines, " X(%d, %s)", i, m.parts[i])
	}
	m.answers, err = m.program.ask("structs", lines.String(), 2*len(m.parts))
	m.program.resolveAll(m.spellings)
	return err
}

func (m *measurement) offset(part string) int { return m.answers[2*slices.Index(m.parts, part)] }

func (m *measurement) size(part string) int { return m.answers[2*slices.Index(m.parts, part)+1] }

// layout puts the answers together for the record at a path.
func (m *measurement) layout(name string, record *ctext.Record, path string) *elem.Struct {
	s := &elem.Struct{Name: name, Size: m.size(path)}
	for _, member := range record.Members {
		part := path + "." + member.Name
		if m.size(part) == 0 {
			continue
		}
		f := elem.Field{Name: member.Name, Offset: m.offset(part) - m.offset(path), InUnion: member.InUnion}
		for range member.Axes {
			f.Lengths = append(f.Lengths, m.size(part)/m.size(part+"[0]"))
			part += "[0]"
		}
		size := m.size(part)
		switch plain := m.program.resolved(member.Spelling).Type; {
		case member.Record != nil:
			f.Type.Struct = m.layout("struct", member.Record, part)
		case plain.Width != 0 && plain.Size() == size:
			f.Type = plain
		default: // Anything else, such as a bool or a pointer, is so many bytes.
			f.Type = elem.Type{Scalar: elem.UChar, Width: 1}
			if size > 1 {
				f.Lengths = append(f.Lengths, size)
			}
		}
		s.Fields = append(s.Fields, f)
	}
	return s
}
