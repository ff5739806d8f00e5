package compute

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// bind matches what the pass gives to what the kernel declares.
func (l *launch) bind(errs *fault.List) {
	declared := l.kernel.Args
	names := make([]string, len(declared))
	for i, d := range declared {
		names[i] = d.Name
	}
	switch {
	case l.ByPosition && len(l.Args) != len(declared):
		errs.Inputf(l.pos, "%s takes %s, and args gives %d", l.Kernel, fault.Count(len(declared), "argument"), len(l.Args)).
			Try("A list gives all of them, in order: %s", strings.Join(names, " "))
		return
	case !l.ByPosition && slices.Contains(names, ""):
		errs.Inputf(l.pos, "the driver does not know the names of the arguments of %s", l.Kernel).
			Try(`Give all %d by position, numbers with their types: args = ["u", { type = "int", value = "n" }]`, len(declared))
		return
	}
	for _, a := range l.Args {
		if !l.ByPosition && l.Source == nil && !slices.Contains(names, a.Name) {
			errs.Inputf(a.Pos, "%s has no argument %q", l.Kernel, a.Name).Suggest(a.Name, "arguments", names)
		}
	}
	for i, d := range declared {
		errs.Add(l.bindOne(i, d))
	}
	if l.needs == 0 {
		errs.Add(l.checkLocal())
	}
}

// given returns what the pass gives for one of the kernel's arguments.
func (l *launch) given(index int, declared cl.Arg) (scene.Arg, error) {
	if l.ByPosition {
		return l.Args[index], nil
	}
	given, err := l.Named(declared.Name, l.pos)
	if err != nil && declared.Space == cl.Local {
		return given, fault.Inputf(l.pos, "the local argument %q of %s has no size", declared.Name, l.Kernel).
			Try("Give it in bytes: args = { %s = { local = 1024 } }", declared.Name)
	}
	return given, err
}

func (l *launch) bindOne(index int, declared cl.Arg) error {
	given, err := l.given(index, declared)
	if err != nil {
		return err
	}
	if given.Broken() {
		return nil
	}
	a := &argument{index: index, given: given, declared: declared, launch: l}
	// A typedef that includes the star hides the type of the elements.
	pointerTypedef := a.isPointer() && !declared.Pointer
	if declared.Space != cl.Local && !a.isImage() && declared.Type != "sampler_t" && !pointerTypedef {
		a.resolved = l.program.resolve(declared.Type, l.kernel)
	}
	if wants := a.mismatch(); wants != "" {
		return a.refuse("is given "+describe(given), "It takes %s.", wants)
	}
	l.arguments = append(l.arguments, a)
	switch {
	case given.Buffer != nil:
		return a.bindBuffer()
	case given.Sampler != nil:
		return a.bindSampler()
	case given.Local != nil:
		l.depend(given.Local)
		return nil
	default:
		return a.bindValue()
	}
}

func (a *argument) isImage() bool { return imageType.MatchString(a.declared.Type) }

func (a *argument) isPointer() bool {
	return !a.isImage() && (a.declared.Space == cl.Global || a.declared.Space == cl.Constant)
}

// mismatch says what the argument takes if it is given another kind of thing, and otherwise returns "".
func (a *argument) mismatch() string {
	g, d := a.given, a.declared
	var ok bool
	var wants string
	switch {
	case d.Space == 0: // The driver does not describe the argument.
		ok = true
	case d.Space == cl.Local:
		ok, wants = g.Local != nil, "a size in bytes, as in { local = 1024 }"
	case d.Type == "sampler_t":
		ok, wants = g.Sampler != nil, `a sampler, as in { sampler = { filter = "linear", address = "edge" } }`
	case a.isImage():
		ok = g.Buffer != nil && g.Buffer.Format != nil && d.Type == fmt.Sprintf("image%dd_t", len(g.Buffer.Size))
		wants = "one of [images]: of two axes for an image2d_t, or of three for an image3d_t"
	case a.isPointer():
		ok = g.Buffer != nil && g.Buffer.Format == nil || g.Struct != nil || d.ReadOnly && g.Value != nil && g.Type.Width != 0
		wants = "one of [buffers]"
		if d.ReadOnly {
			wants += `, a struct, or one value with its type, as in { type = "float", value = "dt" }`
		}
	default:
		ok, wants = g.Value != nil || g.Struct != nil, "a value: a parameter, a number or a struct"
	}
	if ok {
		return ""
	}
	// PoCL takes a typedef of an image or a sampler for a buffer, and then crashes or misreads it.
	opaque := g.Sampler != nil || g.Buffer != nil && g.Buffer.Format != nil
	if _, plain := elem.Parse(d.Type); opaque && !plain && !d.Pointer && !a.isImage() && d.Type != "sampler_t" {
		wants += ".\nDeclare an image or a sampler by OpenCL's own type, not by a typedef"
	}
	return wants
}

func describe(a scene.Arg) string {
	switch {
	case a.Buffer != nil:
		return fmt.Sprintf("%s, a %dD %s", a.Buffer.Name, len(a.Buffer.Size), a.Buffer.Kind())
	case a.Local != nil:
		return "local memory"
	case a.Sampler != nil:
		return "a sampler"
	case a.Struct != nil:
		return fmt.Sprintf("a struct of %d bytes", a.Struct.Size)
	case a.Type.Width != 0:
		return fmt.Sprintf("%s as %s", a.Text, fault.A(a.Type.String()))
	case a.Value.Width() > 1:
		return fmt.Sprintf("%s, a vector of %d", a.Text, a.Value.Width())
	}
	return a.Text + ", a number"
}

func components(t elem.Type) string {
	if t.Width == 1 {
		return "one number"
	}
	return fmt.Sprintf("%d numbers, or one for all", t.Width)
}

// name returns how messages refer to the argument.
func (a *argument) name() string {
	d := a.declared
	if d.Name == "" {
		return fmt.Sprintf("argument %d of %s", a.index+1, a.launch.Kernel)
	}
	if d.Pointer {
		d.Name = "*" + d.Name
	}
	return fmt.Sprintf("the argument `%s %s` of %s", d.Type, d.Name, a.launch.Kernel)
}

func (a *argument) refuse(what, fix string, args ...any) *fault.Error {
	return fault.Inputf(a.given.Pos, "%s %s", a.name(), what).Try(fix, args...)
}

func (a *argument) bindBuffer() error {
	b, l := a.given.Buffer, a.launch
	l.uses = append(l.uses, b)
	if b.Field != nil && l.Source == nil && !a.declared.ReadOnly {
		return a.refuse("is given the field "+b.Name+", which can only be read", "Declare it const. To change the field, take all of %s.", b.Whole().Name)
	}
	if !a.declared.ReadOnly {
		l.writes = append(l.writes, b)
	}
	has, wants := b.Type, a.resolved.Type
	if a.given.Type.Width != 0 {
		has = a.given.Type
	}
	if err := a.checkOwnStruct(has.Struct); err != nil {
		return err
	}
	// A kernel without cl_khr_fp16 can point only at single halves.
	if wants.Width != 0 && (has.Scalar != wants.Scalar || has.Lanes() != wants.Lanes() && wants != elem.Type{Scalar: elem.Half, Width: 1}) {
		return a.refuse("is given "+describe(a.given),
			"Make the two types the same. If the kernel means to see the bytes as %s, pass { type = %[1]q, value = %q }.", wants.String(), b.Name)
	}
	if err := a.checkStructs(has); err != nil {
		return err
	}
	device := l.sim.context.Device
	if shape, err := b.Shape(l.sim.Vars); err == nil && a.declared.Space == cl.Constant && shape.Bytes > device.ConstantMemory {
		return fault.Machinef("%s has %s, and constant memory on %s has %s", b.Name, fault.Bytes(shape.Bytes), device.Name, fault.Bytes(device.ConstantMemory)).
			At(a.given.Pos).Try("Declare %s as global const, or make the buffer smaller.", a.name())
	}
	return nil
}

func (a *argument) bindSampler() error {
	s := a.given.Sampler
	sampler, err := a.launch.sim.context.NewSampler(s.Normalized, s.Address, s.Linear)
	if err != nil {
		return fault.Locate(err, a.given.Pos)
	}
	a.sampler = sampler
	if err := a.launch.kernel.SetSampler(a.index, sampler); err != nil {
		return fault.Locate(err, a.given.Pos)
	}
	return nil
}

// bindValue lays out a number, a vector or a struct in the type that the kernel declares.
func (a *argument) bindValue() error {
	g, resolved := a.given, a.resolved
	layout := g.Struct
	if layout == nil {
		t := g.Type
		if t.Width == 0 {
			t = resolved.Type
		}
		switch {
		case t.Width == 0:
			return a.refuse("has a type that Tandem cannot convert to",
				`Say what it is: { type = "float", value = %q }, or { struct = [...] } with one such entry for each member.`, g.Text)
		case resolved.Type.Width != 0 && t != resolved.Type && !a.isPointer():
			return a.refuse("is given "+describe(g), "Make its type %s, or leave the type out.", resolved.Type)
		case !scene.Fits(g.Value, t):
			return a.refuse("is given "+describe(scene.Arg{Text: g.Text, Value: g.Value}), "It takes %s.", components(t))
		}
		layout = &scene.Struct{Size: t.Size(), Fields: []scene.Field{{Type: t, Value: g.Value}}}
	}
	if resolved.Size != 0 && (layout.Size != resolved.Size && !a.isPointer() || layout.Size%resolved.Size != 0) {
		return a.refuse(fmt.Sprintf("has %d bytes, and is given %s", resolved.Size, describe(g)),
			"List every member, in order and with its type. Add packed = true for a packed struct.")
	}
	a.allocateValue(layout)
	varies := false
	for _, f := range layout.Fields {
		a.launch.depend(f.Value)
		varies = varies || f.Value.Needs != 0
	}
	if varies {
		return nil
	}
	return a.encode() // A constant that does not fit its type is reported before the run.
}
