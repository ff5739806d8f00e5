package scene

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// StructField says that a Buffer stands for one field of each struct in another. Such a buffer is not
// among the scene's. The plan gives it memory, and copies the field there before anything reads it.
type StructField struct {
	Of *Buffer
	elem.Field
}

// Whole returns the buffer that b is a field of, or else b.
func (b *Buffer) Whole() *Buffer {
	if b.Field != nil {
		return b.Field.Of
	}
	return b
}

// PartOf returns the bytes from the start of b's own element on, given an element of the Whole.
func (b *Buffer) PartOf(element []byte) []byte {
	if b.Field != nil {
		return element[b.Field.Offset:]
	}
	return element
}

// AsField returns an element of b as a field that has its name, in which the fields of its structs are found.
func (b *Buffer) AsField() elem.Field { return elem.Field{Name: b.Name, Type: b.Type} }

// FieldBuffer returns a buffer for one of the fields in b's structs, which must have a Value.
func (b *Buffer) FieldBuffer(f elem.Field) *Buffer {
	t, _ := f.Value()
	return &Buffer{
		Name: f.Name, Pos: b.Pos, Type: t, Size: b.Size, Planes: b.Planes, Fill: make([]byte, t.Size()), Place: b.Place, sizedLike: b,
		Private: true, Unwatched: true, Field: &StructField{Of: b, Field: f},
	}
}

// isField reports whether a name has the form of a field's, and starts with that of a buffer of structs.
func (l *loader) isField(name string) bool {
	whole, _, isField := elem.SplitName(name)
	sym := l.find(whole)
	return isField && sym != nil && sym.draft != nil && sym.draft.structKey != nil
}

// field returns the buffer for a name of which isField holds. Its error has no place.
func (l *loader) field(name string) (*Buffer, error) {
	if b := l.fields[name]; b != nil {
		return b, nil
	}
	whole, path, _ := elem.SplitName(name)
	sym := l.find(whole)
	l.settle(sym)
	if sym.buffer == nil || sym.buffer.Type.Struct == nil || isUnmeasured(sym.buffer.Type.Struct) {
		return nil, formula.ErrReported
	}
	f, err := sym.buffer.AsField().Find(path)
	if err != nil {
		return nil, err
	}
	if _, isValue := f.Value(); !isValue {
		return nil, needsField(f)
	}
	if l.fields == nil {
		l.fields = map[string]*Buffer{}
	}
	l.fields[name] = sym.buffer.FieldBuffer(f)
	return l.fields[name], nil
}

// needsField is the error for structs or an array where numbers are needed. It has no place.
func needsField(f elem.Field) error {
	if isUnmeasured(f.Type.Struct) {
		return formula.ErrReported // The reading with a device reports it, with the names of the fields.
	}
	const most = 12
	var names []string
	for value := range f.Values() {
		if len(names) == most {
			names = append(names, "…")
			break
		}
		names = append(names, value.Name)
	}
	what := "holds structs"
	if f.Lengths != nil {
		what = "is an array"
	}
	return fault.Inputf(fault.Pos{}, "%s %s, and a buffer of numbers is needed here", f.Name, what).Suggest("", "fields that you can name", names)
}

// numbers returns b, unless it holds structs. It then records an error at n.
func (l *loader) numbers(n *tomldoc.Node, b *Buffer) *Buffer {
	if b != nil && b.Type.Struct != nil {
		l.report(needsField(b.AsField()), n.Pos)
		return nil
	}
	return b
}

// checkFieldsAreRead reports whether an action leaves all fields as they are, and records an error if not.
// It would change only a copy. A sort may take its keys from a buffer that it moves as a whole.
func (l *loader) checkFieldsAreRead(action Action, pos fault.Pos) bool {
	written := action.writes()
	switch a := action.(type) {
	case Swap:
		written = a[:]
	case Copy:
		written = a[1:]
	case Fill:
		written = []*Buffer{a.Buffer}
	case Sort:
		written = a.Values
		if !slices.Contains(a.Values, a.Keys.Whole()) {
			written = a.writes()
		}
	}
	for _, b := range written {
		if b.Field != nil {
			l.errs.Inputf(pos, "this pass would change %s, and a field can only be read", b.Name).
				Try("Name all of %s, which swap, copy, fill and the values of a sort or a compact can take. Or write a plain buffer, and copy that in a kernel.", b.Whole().Name)
			return false
		}
	}
	return true
}
