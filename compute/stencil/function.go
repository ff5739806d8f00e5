// Package stencil writes the kernels of stencil passes, round the user's own function. It knows no device.
//
// A stencil has a plain kernel, which takes one step. A chain of stencils also has tiled kernels, which take
// several steps in one sweep over memory, and give the same bytes. The templates are in kernels/engine/stencil.
package stencil

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// Function is a stencil whose function's parameters have been bound.
type Function struct {
	*plan.Stencil
	Name string // This is the function's name, without that of its file.
	// Label is the name with a number, which tells apart the passes that have the same function.
	Label string

	Fields []*Field
	// Inputs are what it takes beside its fields: values, whole buffers, and the values of fixed boundaries.
	Inputs []Input
	// Arguments are the expressions that apply.tmpl calls it with.
	Arguments []string

	plan *plan.Plan
	// harmless says that no values of its fields can make it loop for long, or read outside its memory.
	harmless bool
}

// Field is a buffer of which a function gets one cell.
type Field struct {
	scene.Neighbourhood
	Buffer  *scene.Buffer
	Written bool
	// Outside has the expressions of the values beyond the six faces.
	Outside [6]string

	param ctext.Param
	arg   scene.Arg
}

// Type is that of the field's cells.
func (f *Field) Type() string { return f.Buffer.Type.String() }

// Input is one argument of a kernel.
type Input struct {
	Declaration, Variable string
	Name                  string // Messages call it this.
	Arg                   scene.Arg
	// Stage says in which stage of a sweep the argument is evaluated.
	Stage int
}

// Bind matches the parameters of a stencil's function to what the scene has. The program's declarations hold the function.
func Bind(p *plan.Plan, s *plan.Stencil, name string, program ctext.Declarations) (*Function, error) {
	f := &Function{Stencil: s, Name: name, plan: p}
	f.Label = fmt.Sprint(name, "_", ordinal(p, s, name))
	definition, err := f.findDefinition(program)
	if err != nil {
		return nil, err
	}
	var errs fault.List
	var names []string
	for _, param := range definition.Params {
		names = append(names, param.Name)
		errs.Add(f.bindParam(param))
	}
	for _, a := range s.Call.Args {
		if !slices.Contains(names, a.Name) {
			errs.Inputf(a.Pos, "%s has no argument %q", name, a.Name).Suggest(a.Name, "arguments", names)
		}
	}
	if errs.Len() == 0 {
		f.checkNamedFields(&errs)
		f.checkCode(definition, program, &errs)
	}
	f.harmless = f.isHarmless(program.Reached(name))
	return f, errs.Err()
}

// ordinal counts the stencils up to s whose function has that name.
func ordinal(p *plan.Plan, s *plan.Stencil, name string) (count int) {
	for _, other := range p.Stencils[:slices.Index(p.Stencils, s)+1] {
		if other.Call.Kernel == name || strings.HasSuffix(other.Call.Kernel, ":"+name) {
			count++
		}
	}
	return count
}

func (f *Function) findDefinition(program ctext.Declarations) (ctext.Function, error) {
	all := program.Functions(f.Name)
	first := all[0]
	differs := func(other ctext.Function) bool { return fmt.Sprint(other.Params) != fmt.Sprint(first.Params) }
	switch {
	case slices.Contains(first.Head, "kernel") || slices.Contains(first.Head, "__kernel"):
		return first, fault.Inputf(f.Pos, "%s is a kernel, and a stencil takes a plain function of one cell", f.Name).
			Try("Declare it as in: void %s(float *u, float rate). To launch it as it is, write kernel = %[1]q.", f.Name)
	case !slices.Contains(first.Head, "void"):
		return first, fault.Inputf(f.Pos, "%s returns a value, which a stencil would lose", f.Name).Try("Declare it void, and write the result through its field, as in *u = ...")
	case slices.ContainsFunc(all, differs) || slices.ContainsFunc(first.Params, func(p ctext.Param) bool { return p.Name == "" }):
		return first, fault.Inputf(f.Pos, "the arguments of %s cannot be told from its text", f.Name).
			Try("Write each as a type and a name, such as float *u. Give the function one list of them, outside any #if.")
	}
	return first, nil
}

func (f *Function) bindParam(param ctext.Param) error {
	if isBuiltin(param.Name) && !f.Call.Has(param.Name) {
		return f.bindBuiltin(param)
	}
	arg, err := f.Call.Named(param.Name, f.Pos)
	if err != nil {
		return f.explainUnknown(param, err)
	}
	if arg.Broken() {
		return fault.Inputf(f.Pos, "%s cannot be bound", f.describe(param)).Try("Mend the error in %s first.", param.Name)
	}
	isPointer := param.Has("*")
	isWhole := param.Has("global") || param.Has("constant")
	isImage := strings.Contains(param.Element(), "image") && arg.Buffer != nil && arg.Buffer.Format != nil
	switch {
	case param.Has("local"):
		return f.refuse(param, arg, "is local memory, which a stencil does not have", "Tandem does the tiling: read neighbours with at().")
	case isWhole && !param.PointsToConst(), isImage && (param.Has("write_only") || param.Has("read_write")):
		return f.refuse(param, arg, "could write any element, and a stencil writes only its own cell",
			"For a field, leave out global: %s *%s. For a table that it only reads, add const.", param.Element(), param.Name)
	case isWhole && slices.Contains(f.Writes, arg.Buffer):
		return f.refuse(param, arg, "reads all of a buffer that this pass writes", "Take it as a field, %s *%s, and read its neighbours with at().", param.Element(), param.Name)
	case isPointer && !isWhole && arg.Buffer == nil:
		return f.refuse(param, arg, "is a field, and "+arg.Text+" is no buffer", "To take a value, leave out the star.")
	case arg.Buffer != nil && !isWhole && !isImage:
		return f.bindField(param, arg)
	}
	f.Arguments = append(f.Arguments, f.addInput(userText(strings.Join(param.Type, " ")), param.Name, arg))
	return nil
}

// explainUnknown adds the stencil's own built-in values to the remedy for a name that means nothing.
func (f *Function) explainUnknown(param ctext.Param, err error) error {
	e := fault.Locate(err, f.Pos)
	if !f.Call.Has(param.Name) && !param.Has("*") {
		e.Fix += "\nA stencil also has these: " + strings.Join(builtinNames, ", ") + "."
	}
	return e
}

// addInput returns the name that the input has in apply.tmpl.
func (f *Function) addInput(declaration, name string, arg scene.Arg) string {
	f.Inputs = append(f.Inputs, Input{Declaration: declaration, Name: name, Arg: arg})
	return fmt.Sprint("given", len(f.Inputs)-1)
}

func (f *Function) bindField(param ctext.Param, arg scene.Arg) error {
	b := arg.Buffer
	if e := f.plan.CheckField(b, f.Grid()); e != nil {
		return e.At(arg.Pos)
	}
	field := &Field{Neighbourhood: f.Around(b), Buffer: b, Written: slices.Contains(f.Writes, b), param: param, arg: arg}
	writable := param.Has("*") && !param.PointsToConst()
	switch {
	case arg.Type.Width != 0:
		return f.refuse(param, arg, "is a field, which cannot be seen as another type", "Give it the buffer's name alone.")
	case f.field(b) != nil:
		return f.refuse(param, arg, "is given "+b.Name+" a second time", "Take it once. at(%s, 0) is its cell's old value.", f.field(b).param.Name)
	case writable && !field.Written:
		return f.refuse(param, arg, "is not const, and writes does not name "+b.Name, "Add %s to writes, or declare it const.", b.Name)
	case field.Written && !writable:
		return f.refuse(param, arg, "cannot change "+b.Name+", which writes names", "Declare it as %s *%s, or take it out of writes.", param.Element(), param.Name)
	}
	argument := fmt.Sprintf("(%s *)&field%d", userText(param.Element()), len(f.Fields))
	if !param.Has("*") {
		argument = "*" + argument
		field.Neighbourhood = scene.Neighbourhood{}
	}
	if err := f.bindOutside(field); err != nil {
		return err
	}
	f.Fields = append(f.Fields, field)
	f.Arguments = append(f.Arguments, argument)
	return nil
}

// bindOutside adds an input for each different value that a field has beyond its faces.
func (f *Function) bindOutside(field *Field) error {
	inputs := map[scene.Boundary]string{}
	for i := range field.Outside {
		face := field.Faces[i/2][i%2]
		if face.Rule != scene.Fixed || !field.Reaches() {
			field.Outside[i] = "(" + field.Type() + ")0"
			continue
		}
		if !scene.Fits(face.Value, field.Buffer.Type) {
			return fault.Inputf(face.Value.Pos, "this boundary has %s, and %s is %s", fault.Count(face.Value.Width(), "component"), field.Buffer.Name, fault.A(field.Buffer.Kind())).
				Try("Give one number, or one for each component. The table fields gives each field a boundary of its own.")
		}
		if inputs[face] == "" {
			arg := scene.Arg{Text: "the boundary", Pos: face.Value.Pos, Value: face.Value}
			inputs[face] = f.addInput(field.Type(), field.param.Name+" beyond the grid", arg)
		}
		field.Outside[i] = inputs[face]
	}
	return nil
}

// field returns the field that is b, or nil.
func (f *Function) field(b *scene.Buffer) *Field {
	for _, field := range f.Fields {
		if field.Buffer == b {
			return field
		}
	}
	return nil
}

// checkNamedFields refuses a buffer that the pass names as a field, and the function does not take.
func (f *Function) checkNamedFields(errs *fault.List) {
	const remedy = "Give it the argument %s *%s, or bind another with args = { NAME = %[2]q }."
	for _, b := range f.Writes {
		if f.field(b) == nil {
			errs.Inputf(f.Pos, "writes names %s, and %s does not take it", b.Name, f.Name).Try(remedy, b.Type, b.Name)
		}
	}
	for _, named := range f.Stencil.Fields {
		if b := named.Buffer; f.field(b) == nil && !slices.Contains(f.Writes, b) {
			errs.Inputf(named.Pos, "fields names %s, and %s does not take it as a field", b.Name, f.Name).Try(remedy, b.Type, b.Name)
		}
	}
}

func (f *Function) describe(param ctext.Param) string {
	declaration := strings.ReplaceAll(strings.Join(param.Type, " ")+" "+param.Name, "* ", "*")
	return fmt.Sprintf("the argument `%s` of %s", declaration, f.Name)
}

func (f *Function) refuse(param ctext.Param, arg scene.Arg, what, remedy string, args ...any) error {
	return fault.Inputf(arg.Pos, "%s %s", f.describe(param), what).Try(remedy, args...)
}
