package scene

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
)

// Call is a launch of one of Tandem's own kernels. Calls made by Of share their defines and
// arguments, so that they are one program.
type Call struct {
	File, Kernel string // the file is in kernels/engine
	Defines      map[string]any
	Over         []*formula.Formula
	Group        []int // the range is padded to it; nil to let the driver choose

	// Args are by name, and may be more than the kernel takes. Each is a *Buffer, Lanes, Cast,
	// a *formula.Formula, an int, a float64 or a bool.
	Args map[string]any
}

// Lanes passes a buffer of vectors to a kernel that takes a pointer to their scalars.
type Lanes struct{ *Buffer }

// Cast passes a buffer to a kernel that sees its bytes as another type.
type Cast struct {
	*Buffer
	As elem.Type
}

// NewCall starts the calls of a file.
func NewCall(file string) Call {
	return Call{File: file, Defines: map[string]any{}, Args: map[string]any{}}
}

// Of is c for one kernel of its file, over a range padded to the group.
func (c Call) Of(kernel string, over []*formula.Formula, group ...int) Call {
	c.Kernel, c.Over, c.Group = kernel, over, group
	return c
}

// With adds an argument.
func (c Call) With(name string, value any) Call {
	c.Args[name] = value
	return c
}

// Define adds a macro.
func (c Call) Define(name string, text any) Call {
	c.Defines[name] = text
	return c
}

// Flag adds a macro that is 1 or 0.
func (c Call) Flag(name string, on bool) Call { return c.Define(name, formula.Bool(on).Value(nil)) }

// Sized adds the arguments of measure.h.
func (c Call) Sized(m Measure) Call {
	if m.By.Buffer != nil {
		c.ReadsScalar("sizes", m.By)
	}
	return c.With("size", m.Scale)
}

// Round is c, with arguments of its own, for one of the two rounds of contest.h.
func (c Call) Round(claiming bool) Call {
	c.Args = maps.Clone(c.Args)
	return c.With("claiming", claiming)
}

// Viewed adds the arguments of view.h.
func (c Call) Viewed() Call {
	return c.With("camera", BuiltinValue("camera")).With("window", BuiltinValue("window")).With("lens", formula.Slots(LensSlot, 16, formula.View))
}

// Field adds the arguments of field.h, for fields of b's size in a box.
func (c Call) Field(b *Buffer, box *formula.Formula) Call {
	corner := func(i int) *formula.Formula {
		return formula.Join(box.Component(i), box.Component(i+1), box.Component(i+2))
	}
	return c.Define("DIMS", len(b.Size)).With("cells", b.Extent()).With("low", corner(0)).With("high", corner(3))
}

// Reads passes a buffer or an image of any type. For the argument x it defines X_TYPE, and
// X_LOAD(index, absent) and X_CELL(cell, absent), which give a float4 whose w is absent where it has none.
func (c Call) Reads(arg string, b *Buffer) Call {
	macro := strings.ToUpper(arg)
	c.With(arg, b)
	if b.Format != nil {
		return c.Define(macro+"_TYPE", fmt.Sprintf("read_only image%dd_t", len(b.Size))).
			Define(macro+"_CELL(c, absent)", fmt.Sprintf("READ_%dD(%s, %s, c)", len(b.Size), readFunction(b.Format), arg))
	}
	pointee, load := b.Type.String(), "LOAD_"
	if b.Type.Scalar == elem.Half {
		pointee, load = "half", "LOAD_HALF_"
	}
	return c.Define(macro+"_TYPE", "global const "+pointee+" *").
		Define(macro+"_LOAD(i, absent)", fmt.Sprintf("%s%d(%s, i, absent)", load, b.Type.Width, arg)).
		Define(macro+"_CELL(c, absent)", macro+"_LOAD(CELL_INDEX(c), absent)")
}

// ReadsScalar is Reads, and defines X_COMPONENT.
func (c Call) ReadsScalar(arg string, s Scalar) Call {
	return c.Reads(arg, s.Buffer).Define(strings.ToUpper(arg)+"_COMPONENT", int(s.Component))
}

func (l *loader) call(c Call, pos fault.Pos) *Pass {
	file := Library("engine/" + c.File)
	text, err := file.Read()
	l.report(err, pos)
	source := &Source{Name: c.File, Pos: pos, File: file, Text: string(text), Line: 1}
	if l.options.CPU {
		source.Defines = append(source.Defines, Define{Name: "CPU", Text: "1"})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Defines)) {
		source.Defines = append(source.Defines, Define{Name: name, Text: fmt.Sprint(c.Defines[name])})
	}
	k := &Launch{Kernel: c.Kernel, Source: source, Over: c.Over, Pad: c.Group != nil}
	for _, n := range c.Group {
		k.Group = append(k.Group, formula.Const(float64(n)))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Args)) {
		a := Arg{Name: name, Text: name, Pos: pos}
		switch v := c.Args[name].(type) {
		case *Buffer:
			a.Buffer = v
		case Lanes:
			a.Buffer, a.Type = v.Buffer, elem.Type{Scalar: v.Type.Scalar, Width: 1}
		case Cast:
			a.Buffer, a.Type = v.Buffer, v.As
		case *formula.Formula:
			a.Value = v
		case int:
			a.Value = formula.Int(int64(v))
		case float64:
			a.Value = formula.Float(v)
		case bool:
			a.Value = formula.Bool(v)
		}
		k.Args = append(k.Args, a)
	}
	return &Pass{Pos: pos, Action: k}
}
