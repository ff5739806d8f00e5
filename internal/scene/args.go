package scene

import (
	"fmt"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Arg is what a pass gives to one argument of a kernel. One of Buffer, Value, Local, Struct
// and Sampler is set, or none after an error.
type Arg struct {
	Name string // It is empty for an argument that is given by position.
	Text string // This is the argument as the scene writes it, for messages.
	Pos  fault.Pos

	Buffer  *Buffer
	Value   *formula.Formula
	Local   *formula.Formula // This is a size of local memory, in bytes.
	Struct  *Struct
	Sampler *Sampler

	// Type comes from the form { type, value }. It is the type of Value, or the type that Buffer is
	// seen as. Without that form its Width is 0.
	Type elem.Type
}

// Broken reports whether the argument had an error, which has been reported already.
func (a Arg) Broken() bool {
	return a.Buffer == nil && a.Value == nil && a.Local == nil && a.Struct == nil && a.Sampler == nil
}

// Varies reports whether the argument's value may change from one step to the next.
func (a Arg) Varies() bool {
	if a.Struct != nil {
		return slices.ContainsFunc(a.Struct.Fields, func(f Field) bool { return f.Value.Needs != 0 })
	}
	return a.Value != nil && a.Value.Needs != 0
}

// Struct is values at byte offsets, laid out as OpenCL C lays out a struct.
type Struct struct {
	Fields      []Field
	Size, align int
}

// Field is one value of a struct.
type Field struct {
	Offset int
	Type   elem.Type
	Value  *formula.Formula
}

// Sampler says how a kernel reads an image.
type Sampler struct {
	Linear, Normalized bool
	Address            string
}

// maxStruct is a size in bytes far beyond what any device takes by value.
const maxStruct = 1 << 16

func (s scope) readArg(n *tomldoc.Node) Arg {
	a := Arg{Pos: n.Pos, Text: "the value"}
	if !n.IsTable() {
		s.readArgValue(&a, n)
		return a
	}
	defer n.Done()
	local, members, sampler := n.Get("local"), n.Get("struct"), n.Get("sampler")
	switch {
	case local != nil:
		a.Local = s.count(local, 1, "the local memory's size")
	case members != nil:
		a.Struct = s.readStruct(n)
	case sampler != nil:
		a.Sampler = readSampler(sampler.Table())
	default:
		t, typeOK := readType(n.Need("type", `"float"`))
		value := n.Need("value", `"dt"`)
		a.Type = t
		if typeOK && value != nil {
			s.readArgValue(&a, value)
		}
	}
	return a
}

// readArgValue reads the name of a buffer, or a value, into a.
func (s scope) readArgValue(a *Arg, n *tomldoc.Node) {
	if n.Value != nil {
		a.Text = fmt.Sprint(n.Value)
	}
	if name, _ := n.AsText(); s.isBuffer(name) {
		a.Buffer = s.anyPassBuffer(n)
	} else if s.checkKnown(n) {
		a.Value = s.value(n)
	}
}

func readSampler(n *tomldoc.Node) *Sampler {
	if n == nil {
		return nil
	}
	defer n.Done()
	s := &Sampler{
		Linear:     n.Get("filter").Choice("nearest", "linear") == "linear",
		Address:    n.Get("address").Choice("edge", "border", "repeat", "mirror", "none"),
		Normalized: n.Get("normalized").Bool(false),
	}
	wraps := s.Address == "repeat" || s.Address == "mirror"
	if wraps && !s.Normalized {
		n.Errorf("address = %q needs normalized coordinates", s.Address).Try("Add normalized = true, and read the image at 0 to 1.")
	}
	return s
}

// readStruct lays out the members of n. Unless the struct is packed, each lies at a multiple of its alignment.
func (s scope) readStruct(n *tomldoc.Node) *Struct {
	packed := n.Get("packed").Bool(false)
	out := &Struct{align: 1}
	failed := false
	for _, item := range n.Get("struct").List() {
		member := s.readMember(item.Table())
		if member == nil {
			failed = true
			continue
		}
		if !packed {
			out.Size = roundUp(out.Size, member.align)
			out.align = max(out.align, member.align)
		}
		for _, field := range member.Fields {
			field.Offset += out.Size
			out.Fields = append(out.Fields, field)
		}
		out.Size += member.Size
	}
	if failed {
		return nil
	}
	out.Size = roundUp(out.Size, out.align)
	if out.Size == 0 || out.Size > maxStruct {
		n.Errorf("this struct has %d bytes", out.Size).Try("Give it 1 to %d, in members such as { type = \"float\", value = \"dt\" }.", maxStruct)
		return nil
	}
	return out
}

// readMember reads one member of a struct: a typed value, an array of them, or another struct.
func (s scope) readMember(n *tomldoc.Node) *Struct {
	if n == nil {
		return nil
	}
	defer n.Done()
	if n.Get("struct") != nil {
		return s.readStruct(n)
	}
	t, ok := readType(n.Need("type", `"float"`))
	value, countKey := n.Need("value", `"dt"`), n.Get("count")
	if !ok || value == nil {
		return nil
	}
	length, values := 1, []*tomldoc.Node{value}
	if count, isArray := s.fixedInt(countKey, 1, "count"); isArray {
		length = min(count, maxStruct+1) // That is long enough to be refused, and short enough to lay out.
		values = value.List()
	}
	if len(values) != 1 && len(values) != length {
		value.Errorf("value has %d entries, and count is %d", len(values), length).Try("Give one for all, or one for each.")
		return nil
	}
	member := &Struct{Size: length * t.Size(), align: t.Size()}
	for i := range length {
		f := s.value(values[i%len(values)])
		if f == nil {
			return nil
		}
		if !Fits(f, t) {
			value.Errorf("a value of %d components cannot be %s", f.Width(), fault.A(t.String())).Try("Give one number, or one for each component. For an array, add count = N.")
			return nil
		}
		member.Fields = append(member.Fields, Field{Offset: i * t.Size(), Type: t, Value: f})
	}
	return member
}

// Fits reports whether f has the right number of components to be a t. A scalar fits any type.
// Three components also fill a vector of four, and the mouse's three fill a vector of two.
// So does the size of a 2D buffer.
func Fits(f *formula.Formula, t elem.Type) bool {
	switch {
	case f.Width() == 1 || f.Narrowed(t.Width).Width() == t.Width:
		return true
	case f.Width() == 3:
		return t.Width == 4 || (t.Width == 2 && f.Needs&formula.Mouse != 0)
	}
	return false
}

func roundUp(n, to int) int { return (n + to - 1) / to * to }
