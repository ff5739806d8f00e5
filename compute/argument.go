package compute

import (
	"bytes"
	"fmt"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// argument keeps one argument of a launch up to date.
type argument struct {
	launch   *launch
	index    int
	given    scene.Arg
	declared cl.Arg
	known    resolvedType

	fields      []scene.Field
	value, sent []byte
	set         bool // sent is what the driver has

	mem     *cl.Mem // the buffer last set, or the one that holds a value passed by pointer
	local   int
	sampler cl.Sampler
}

func (a *argument) hold(layout *scene.Struct) {
	size := layout.Size
	if a.pointer() {
		size += -size & (cl.MaxPattern - 1)
	}
	a.fields, a.value, a.sent = layout.Fields, make([]byte, size), make([]byte, size)
}

func (a *argument) release(context *cl.Context) {
	if a.fields != nil && a.mem != nil {
		context.Free(a.mem)
	}
	context.FreeSampler(a.sampler)
}

func (l *launch) setArguments() error {
	resized := false
	for _, a := range l.arguments {
		var err error
		switch {
		case a.given.Buffer != nil:
			err = a.setBuffer()
		case a.given.Local != nil:
			before := a.local
			err = a.setLocal()
			resized = resized || a.local != before
		case a.fields != nil:
			err = a.setValue()
		}
		if err != nil {
			return a.explain(err)
		}
	}
	if resized {
		return l.checkLocal()
	}
	return nil
}

// explain covers what only the driver can notice, where it gave no description of the kernel.
func (a *argument) explain(err error) error {
	if cl.Is(err, cl.InvalidArgSize) {
		return a.refuse("has another size than "+describe(a.given), "Check the order and the types of args against the kernel.")
	}
	return fault.Locate(err, a.given.Pos)
}

func (a *argument) setBuffer() error {
	st := a.launch.sim.store(a.given.Buffer)
	if !a.declared.ReadOnly {
		st.writes++
	}
	if a.mem == st.mem {
		return nil
	}
	a.mem = st.mem
	return a.launch.kernel.SetMem(a.index, st.mem)
}

func (a *argument) setLocal() error {
	size, err := a.given.Local.Count(a.launch.sim.Vars, 1, "the local memory's size")
	if err != nil || size == a.local {
		return err
	}
	a.local = size
	return a.launch.kernel.SetLocal(a.index, size)
}

// checkLocal refuses more local memory than the device has, which some drivers answer with a crash.
func (l *launch) checkLocal() error {
	total, device := l.kernel.LocalBytes, l.sim.context.Device
	for _, a := range l.arguments {
		if a.given.Local != nil {
			total += int64(a.given.Local.Value(l.sim.Vars))
		}
	}
	if total > device.LocalMemory {
		return fault.Machinef("%s needs %s of local memory, and %s has %s", l.Kernel, fault.Bytes(total), device.Name, fault.Bytes(device.LocalMemory)).
			At(l.pos).Try("Use smaller tiles.")
	}
	return nil
}

func (a *argument) encode() error {
	for _, f := range a.fields {
		if err := scene.Encode(a.value[f.Offset:], f.Type, f.Value, a.launch.sim.Vars); err != nil {
			pos := a.given.Pos
			if a.given.Struct != nil {
				pos = f.Value.Pos
			}
			return fault.Inputf(pos, "%s: %v", a.name(), err).
				Try("Change the value or the type. Division is real: round with floor(), ceil() or round().")
		}
	}
	return nil
}

func (a *argument) setValue() error {
	err := a.encode()
	switch {
	case err != nil || a.set && bytes.Equal(a.value, a.sent):
		return err
	case a.pointer():
		err = a.write()
	default:
		err = a.launch.kernel.SetValue(a.index, a.value)
	}
	a.set = err == nil && (!a.pointer() || a.declared.ReadOnly) // else the kernel may change its copy
	copy(a.sent, a.value)
	return err
}

// write sends a value that the kernel takes by pointer: only the parts that changed, and
// without waiting for the launches that read the old one.
func (a *argument) write() (err error) {
	context := a.launch.sim.context
	if a.mem == nil {
		if a.mem, err = context.NewMem(fmt.Sprint("argument ", a.index+1), cl.Layout{Bytes: int64(len(a.value))}); err == nil {
			err = a.launch.kernel.SetMem(a.index, a.mem)
		}
	}
	for at := 0; at < len(a.value) && err == nil; at += cl.MaxPattern {
		if part := a.value[at:][:cl.MaxPattern]; !a.set || !bytes.Equal(part, a.sent[at:][:cl.MaxPattern]) {
			err = context.FillPart(a.mem, part, int64(at), cl.MaxPattern)
		}
	}
	return err
}
