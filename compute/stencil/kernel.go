package stencil

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"text/template"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/kernels"
)

// Kernel says how to launch a kernel that has been written.
type Kernel struct {
	Name   string
	Inputs []Input
	// Over is the range, which is to be padded to whole groups.
	Over  []*formula.Formula
	Group [3]int
}

// grid is what the templates know of a chain's grid and its functions.
type grid struct {
	Name      string // This is the kernel's.
	Functions []*Function
	Axes      int
	Inputs    []Input

	variant
	size [3]float64
}

// variant chooses the code of stencil.h, which is the same for all kernels of a program.
type variant struct {
	Tiled, Folds, ShortAxes bool
	Coordinate              string
}

func variantFor(functions []*Function) variant {
	v := variant{Coordinate: "int"}
	for _, f := range functions {
		size, axes := f.size(), len(f.Grid().Size)
		// A tile numbers the cells of a slice in a coordinate, which must also leave room to step past the faces.
		sliceCells := size[0] * size[1] * size[2] / size[axes-1]
		if max(slices.Max(size[:]), sliceCells) >= 1<<30 {
			v.Coordinate = "long"
		}
		for _, field := range f.Fields {
			v.Folds = v.Folds || hasRule(field, scene.Clamped) || hasRule(field, scene.Mirrored)
			tooShort := slices.Min(size[:axes]) < float64(max(field.Low, field.High))
			v.ShortAxes = v.ShortAxes || tooShort || field.Reaches() && f.Grid().PerView()
		}
	}
	return v
}

// size is exact unless the grid is window-sized.
func (f *Function) size() [3]float64 { return scene.Vec3(f.Grid().Extent(), f.plan.TypicalVars()) }

func newGrid(functions []*Function, v variant) *grid {
	first := functions[0]
	buffer := first.Grid()
	g := &grid{Functions: functions, Axes: len(buffer.Size), variant: v, size: first.size()}
	for axis, name := range []string{"nx", "ny", "nz"} {
		g.addValue(v.Coordinate, name, buffer.Extent().Component(axis))
	}
	g.addBuffer("__global uint *", "flags", first.plan.Flags)
	return g
}

func hasRule(field *Field, rule scene.BoundaryRule) bool {
	return field.Reaches() && slices.ContainsFunc(field.Faces[:], func(pair [2]scene.Boundary) bool { return pair[0].Rule == rule || pair[1].Rule == rule })
}

// Rule is the number of a face's rule for stencil.h. A tile wraps by itself.
func (g *grid) Rule(field *Field, axis, side int) int {
	rule := field.Faces[axis][side].Rule
	if !field.Reaches() || g.Tiled && rule == scene.Periodic {
		return int(scene.Unstated)
	}
	return int(rule)
}

func (g *grid) addValue(declaration, variable string, value *formula.Formula) {
	g.Inputs = append(g.Inputs, Input{Declaration: declaration, Variable: variable, Name: variable, Arg: scene.Arg{Text: "the grid's " + variable, Pos: g.Functions[0].Pos, Value: value}})
}

func (g *grid) addBuffer(declaration, variable string, b *scene.Buffer) {
	g.Inputs = append(g.Inputs, Input{Declaration: declaration, Variable: variable, Name: variable, Arg: scene.Arg{Text: b.Name, Pos: g.Functions[0].Pos, Buffer: b}})
}

// addRim passes the width of a buffer's rim, if it has one.
func (g *grid) addRim(index int, b *scene.Buffer) {
	if b.Rim != nil {
		g.addValue("int", fmt.Sprint("rim", index), b.Rim.Map(func(cells float64) float64 { return min(math.Ceil(cells), 1<<30) }))
	}
}

// addGiven passes a function's inputs for one stage, and returns their variables. An input that never
// changes is passed once for all stages.
func (g *grid) addGiven(member, stage int) (variables []string) {
	for i, input := range g.Functions[member].Inputs {
		input.Variable = fmt.Sprintf("given%d_%d", member, i)
		if input.Arg.Varies() {
			input.Variable += fmt.Sprint("_", stage)
			input.Stage = stage
		}
		if !slices.ContainsFunc(g.Inputs, func(other Input) bool { return other.Variable == input.Variable }) {
			g.Inputs = append(g.Inputs, input)
		}
		variables = append(variables, input.Variable)
	}
	return variables
}

// plain is what plain.tmpl is given.
type plain struct {
	*grid
	Function *Function
	Given    []string
	Run      int // A work-item has so many cells.
	Radius   int // This is the largest of any field.
}

// Plain writes the kernels that take one step, for functions of one source. It gives a work-item a run of
// cells where that is faster, as it is on a CPU. A field that a function writes and reads neighbours of goes to its partner.
func Plain(functions []*Function, inRuns bool) (scene.Wrapper, []Kernel, error) {
	v := variantFor(functions)
	before, beforeErr := write("prologue", v)
	after, afterErr := write("common", v)
	wrapper := scene.Wrapper{Before: before, After: after, Pos: functions[0].Pos}
	var all []Kernel
	for _, f := range functions {
		p, kernel := newPlain(f, v, inRuns)
		code, err := write("plain", p)
		if err != nil {
			return wrapper, nil, err
		}
		wrapper.After += code
		all = append(all, kernel)
	}
	return wrapper, all, cmp.Or(beforeErr, afterErr)
}

func newPlain(f *Function, v variant, inRuns bool) (plain, Kernel) {
	p := plain{grid: newGrid([]*Function{f}, v), Function: f, Run: 1}
	p.Name = "stencil_" + f.Label
	for i, field := range f.Fields {
		p.addField(i, field)
		p.Radius = max(p.Radius, field.Low, field.High)
	}
	p.Given = p.addGiven(0, 0)
	extent := f.Grid().Extent()
	k := Kernel{Name: p.Name, Inputs: p.Inputs, Over: []*formula.Formula{extent.Component(0), extent.Component(1), extent.Component(2)}, Group: [3]int{64, 4, 1}}
	switch {
	case inRuns:
		p.Run = 1024
		k.Over[0] = k.Over[0].Map(func(cells float64) float64 { return math.Ceil(cells / float64(p.Run)) })
		k.Group = [3]int{1, min(4, int(p.size[1])), 1}
	case p.size[1] < 4:
		k.Group = [3]int{256, 1, 1}
	}
	return p, k
}

// addField passes a field in the type that the function declares, so that the binding checks that type.
func (p *plain) addField(index int, field *Field) {
	from := Input{Variable: fmt.Sprint("from", index), Name: field.param.Name, Arg: field.arg}
	from.Declaration = "__global const " + userText(field.param.Element()) + " *restrict"
	if field.Written && !field.Reaches() {
		from.Declaration = "__global " + userText(field.param.Element()) + " *restrict"
	}
	p.Inputs = append(p.Inputs, from)
	if field.Written && field.Reaches() {
		p.addBuffer("__global "+field.Type()+" *restrict", fmt.Sprint("into", index), p.Function.plan.Partner(field.Buffer))
	}
	p.addRim(index, field.Buffer)
}

// userText marks a name of the user's within written code.
func userText(text string) string { return scene.UserMark + text + scene.UserMark }

// store writes an assignment to an element of a buffer. The spare lane of a vector of three is set too,
// since it would otherwise get whatever each kernel had in a register.
func store(t elem.Type, buffer, index, value string) string {
	if t.Width == 3 {
		t.Width = 4
		value = fmt.Sprintf("(%s)(%s, 0)", t, value)
	}
	return fmt.Sprintf("((__global %s *)%s)[%s] = %s", t, buffer, index, value)
}

var templates = sync.OnceValues(func() (*template.Template, error) {
	bit := func(on bool) int {
		if on {
			return 1
		}
		return 0
	}
	join := func(items []string) string { return strings.Join(items, ", ") }
	return template.New("").Funcs(template.FuncMap{"bit": bit, "join": join, "user": userText, "store": store}).ParseFS(kernels.FS, "engine/stencil/*.tmpl")
})

// write fills in the template of that name.
func write(name string, data any) (string, error) {
	all, err := templates()
	if err != nil {
		return "", err
	}
	var code strings.Builder
	err = all.ExecuteTemplate(&code, name, data)
	return code.String(), err
}
