package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Call describes a launch of one of Tandem's own kernels.
//
// Copies of a Call share its defines and arguments, and methods such as With and Define change them
// in place. So all the kernels that ForKernel makes of one Call are in one program.
type Call struct {
	File    string // It names a file in kernels/engine.
	Kernel  string
	Defines map[string]any
	Over    []*formula.Formula

	// When is nil for a kernel that always runs.
	When *formula.Formula

	// Group is the size of a work-group, to which the range is padded. If it is nil, the driver chooses.
	Group []int

	// Args are by name, and may be more than the kernel takes. Each is a *scene.Buffer, Lanes, Cast,
	// a *formula.Formula, an int, a float64 or a bool.
	Args map[string]any
}

// Lanes passes a buffer of vectors to a kernel that takes a pointer to their scalars.
type Lanes struct{ *scene.Buffer }

// Cast passes a buffer to a kernel that sees its bytes as another type.
type Cast struct {
	*scene.Buffer
	As elem.Type
}

// NewCall starts a call of the kernels in a file of kernels/engine.
func NewCall(file string) Call {
	return Call{File: file, Defines: map[string]any{}, Args: map[string]any{}}
}

// Items returns a range of n work-items.
func Items(n float64) []*formula.Formula { return []*formula.Formula{formula.Const(n)} }

// EachElement returns a range of one axis, with a work-item for each element of b.
func EachElement(b *scene.Buffer) []*formula.Formula { return []*formula.Formula{b.Len()} }

// ForKernel returns c for one kernel of its file, over a range that is padded to the group.
func (c Call) ForKernel(kernel string, over []*formula.Formula, group ...int) Call {
	c.Kernel, c.Over, c.Group = kernel, over, group
	return c
}

// ForRound returns c for one of the two rounds of contest.h. The result has its own copy of the arguments.
func (c Call) ForRound(claiming bool) Call { return c.WithOwn("claiming", claiming) }

// WithOwn is like With, but adds the argument to a copy of c's arguments.
func (c Call) WithOwn(name string, value any) Call {
	c.Args = maps.Clone(c.Args)
	return c.With(name, value)
}

// Clone returns a call with defines and arguments of its own.
func (c Call) Clone() Call {
	c.Defines = maps.Clone(c.Defines)
	c.Args = maps.Clone(c.Args)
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
func (c Call) Flag(name string, on bool) Call {
	if on {
		return c.Define(name, 1)
	}
	return c.Define(name, 0)
}

// TileValue returns a built-in value that differs between the tiles of a picture.
func TileValue(slot, width int) *formula.Formula {
	return formula.Slots(slot, width, formula.View|formula.Tile)
}

// Reads passes a buffer or an image of any type. For the argument x it defines X_TYPE,
// X_LOAD(index, absent) and X_CELL(cell, absent). The last two give a float4, whose w is the value
// of absent if the element has none.
func (c Call) Reads(arg string, b *scene.Buffer) Call {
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

// readFunction names the OpenCL function that reads an image of the format.
func readFunction(f *elem.Format) string {
	switch {
	case f.Normalized || f.Type.Scalar.Real():
		return "read_imagef"
	case f.Type.Scalar.Unsigned():
		return "read_imageui"
	}
	return "read_imagei"
}

// launch makes a pass of a call, with the defines and arguments that it has at this moment.
func (p *planner) launch(c Call, pos fault.Pos) *Pass {
	k := &Launch{Source: p.source(c, pos)}
	k.Kernel, k.Over, k.Pad = c.Kernel, c.Over, c.Group != nil
	for _, n := range c.Group {
		k.Group = append(k.Group, formula.Const(float64(n)))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Args)) {
		k.Args = append(k.Args, newArg(name, c.Args[name], pos))
	}
	return &Pass{Pos: pos, Action: k, When: c.When}
}

// fittingGroup halves the size of a group that a kernel is compiled for, until the device takes it.
func (p *planner) fittingGroup(size int) int {
	for size > p.options.GroupLimit() {
		size /= 2
	}
	return size
}

// kernelFile names the device's file of an algorithm that has one for CPUs and one for GPUs.
func (p *planner) kernelFile(algorithm string) string {
	if p.options.CPU {
		return algorithm + "_cpu.cl"
	}
	return algorithm + "_gpu.cl"
}

func (p *planner) source(c Call, pos fault.Pos) *scene.Source {
	file := scene.Library("engine/" + c.File)
	text, err := file.Read()
	p.reader.Report(err, pos)
	source := &scene.Source{Name: c.File, Pos: pos, File: file, Text: string(text)}
	if p.options.CPU {
		source.Defines = append(source.Defines, scene.Define{Name: "CPU", Text: "1"})
	}
	for _, name := range slices.Sorted(maps.Keys(c.Defines)) {
		source.Defines = append(source.Defines, scene.Define{Name: name, Text: fmt.Sprint(c.Defines[name])})
	}
	return source
}

func newArg(name string, value any, pos fault.Pos) scene.Arg {
	a := scene.Arg{Name: name, Text: name, Pos: pos}
	switch v := value.(type) {
	case *scene.Buffer:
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
	return a
}
