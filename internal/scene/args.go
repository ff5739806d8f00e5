package scene

import (
	"fmt"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Arg is what a pass gives to one argument of a kernel. One of Buffer, Value, Local, Struct
// and Sampler is set, or none after an error.
type Arg struct {
	Name string // of the kernel's argument; empty by position
	Text string // as the scene writes it, for messages
	Pos  fault.Pos

	Buffer  *Buffer
	Value   *formula.Formula
	Type    elem.Type        // from the typed form: of Value, or what Buffer is seen as; Width is 0 without
	Local   *formula.Formula // bytes
	Struct  *Struct
	Sampler *Sampler
}

// Broken reports whether the argument had an error, which the user has already.
func (a Arg) Broken() bool {
	return a.Buffer == nil && a.Value == nil && a.Local == nil && a.Struct == nil && a.Sampler == nil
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

// maxStruct is far beyond what any device takes by value.
const maxStruct = 1 << 16

func (s scope) readArg(n *tomldoc.Node) Arg {
	a := Arg{Pos: n.Pos, Text: "the value"}
	if n.IsTable() {
		defer n.Done()
		switch local, members, sampler := n.Get("local"), n.Get("struct"), n.Get("sampler"); {
		case local != nil:
			a.Local = s.count(local, 1, "the local memory's size")
			return a
		case members != nil:
			a.Struct = s.structure(n)
			return a
		case sampler != nil:
			a.Sampler = readSampler(sampler.Table())
			return a
		}
		var ok bool
		a.Type, ok = readType(n.Need("type", `"float"`))
		if n = n.Need("value", `"dt"`); !ok || n == nil {
			return a
		}
	}
	name, _ := n.AsText()
	if n.Value != nil {
		a.Text = fmt.Sprint(n.Value)
	}
	if s.isBuffer(name) {
		a.Buffer = s.passBuffer(n)
	} else if s.checkKnown(n) {
		a.Value = s.value(n)
	}
	return a
}

func readSampler(n *tomldoc.Node) *Sampler {
	if n == nil {
		return nil
	}
	defer n.Done()
	s := &Sampler{Linear: n.Get("filter").Choice("nearest", "linear") == "linear"}
	s.Address = n.Get("address").Choice("edge", "border", "repeat", "mirror", "none")
	wraps := s.Address == "repeat" || s.Address == "mirror"
	if s.Normalized = n.Get("normalized").Bool(false); wraps && !s.Normalized {
		n.Errorf("address = %q needs normalized coordinates", s.Address).Try("Add normalized = true, and read the image at 0 to 1.")
	}
	return s
}

// structure lays out the members of n, each at a multiple of its own size unless packed.
func (s scope) structure(n *tomldoc.Node) *Struct {
	out, packed, sound := &Struct{align: 1}, n.Get("packed").Bool(false), true
	for _, item := range n.Get("struct").List() {
		m := s.member(item.Table())
		if m == nil {
			sound = false
			continue
		}
		if !packed {
			out.Size, out.align = roundUp(out.Size, m.align), max(out.align, m.align)
		}
		for _, f := range m.Fields {
			f.Offset += out.Size
			out.Fields = append(out.Fields, f)
		}
		out.Size += m.Size
	}
	if out.Size = roundUp(out.Size, out.align); sound && (out.Size == 0 || out.Size > maxStruct) {
		n.Errorf("this struct has %d bytes", out.Size).Try("Give it 1 to %d, in members such as { type = \"float\", value = \"dt\" }.", maxStruct)
		sound = false
	}
	if !sound {
		return nil
	}
	return out
}

// member reads a typed value, an array of them (with count), or a struct.
func (s scope) member(n *tomldoc.Node) *Struct {
	if n == nil {
		return nil
	}
	defer n.Done()
	if n.Get("struct") != nil {
		return s.structure(n)
	}
	t, ok := readType(n.Need("type", `"float"`))
	value, count := n.Need("value", `"dt"`), n.Get("count")
	if !ok || value == nil {
		return nil
	}
	length, values := 1, []*tomldoc.Node{value}
	if counts := s.fixedInts(count, 1, 1, "count"); counts != nil {
		length, values = min(counts[0], maxStruct+1), value.List()
	}
	if len(values) != 1 && len(values) != length {
		value.Errorf("value has %d entries, and count is %d", len(values), length).Try("Give one for all, or one for each.")
		return nil
	}
	m := &Struct{Size: length * t.Size(), align: t.Size()}
	for i := range length {
		f := s.value(values[i%len(values)])
		if f == nil {
			return nil
		}
		if !Fits(f, t) {
			value.Errorf("a value of %d components cannot be %s", f.Width(), fault.A(t.String())).Try("Give one number, or one for each component. For an array, add count = N.")
			return nil
		}
		m.Fields = append(m.Fields, Field{i * t.Size(), t, f})
	}
	return m
}

// Fits reports whether f has the right number of components to be a t. Three also fill a vector
// of four, and the mouse's three one of two.
func Fits(f *formula.Formula, t elem.Type) bool {
	return f.Width() == 1 || f.Width() == t.Width || f.Width() == 3 && (t.Width == 4 || t.Width == 2 && f.Needs&formula.Mouse != 0)
}

func roundUp(n, to int) int { return (n + to - 1) / to * to }
