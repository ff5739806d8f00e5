package compute

import (
	"bytes"
	"fmt"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// argument keeps one argument of a launch up to date. It calls the driver only when the argument changes.
type argument struct {
	launch   *launch
	index    int
	given    scene.Arg    // This is what the pass gives.
	declared cl.Arg       // This is what the kernel declares.
	resolved resolvedType // This is what the declared type means.

	// These are for a number, a vector or a struct.
	fields      []scene.Field
	value, sent []byte
	driverHas   bool // The driver still has the bytes in sent.

	// vars, if set, are those of the step that the argument is for, among several that are fused.
	vars formula.Vars

	mem        *cl.Mem // This is the buffer that was last set, or the one that holds a value passed by pointer.
	localBytes int
	sampler    cl.Sampler
}

// allocateValue makes room for a value of that layout. One that is passed by pointer is padded,
// since it is written in whole fill patterns.
func (a *argument) allocateValue(layout *scene.Struct) {
	size := layout.Size
	if a.isPointer() {
		size += -size & (cl.MaxPattern - 1)
	}
	a.fields = layout.Fields
	a.value, a.sent = make([]byte, size), make([]byte, size)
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
			before := a.localBytes
			err = a.setLocal()
			resized = resized || a.localBytes != before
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

// checkValues gives the error that setArguments would give for a value that does not fit its type.
func (l *launch) checkValues() error {
	for _, a := range l.arguments {
		if err := a.encode(); err != nil {
			return err
		}
	}
	return nil
}

// explain rewords the driver's refusal of an argument. A wrong size gets this far only if the
// driver gave no description of the kernel's arguments.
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
	if err != nil || size == a.localBytes {
		return err
	}
	a.localBytes = size
	return a.launch.kernel.SetLocal(a.index, size)
}

// checkLocal refuses more local memory than the device has, since some drivers crash on that.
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

// encode evaluates the fields into a.value.
func (a *argument) encode() error {
	vars := a.vars
	if vars == nil {
		vars = a.launch.sim.Vars
	}
	for _, f := range a.fields {
		err := scene.Encode(a.value[f.Offset:], f.Type, f.Value, vars)
		if err == nil && a.launch.Source == nil && !a.driverHas { // A fixed value needs no check in every step.
			err = scene.CheckUnderflow(f.Type, f.Value, vars)
		}
		if err != nil {
			pos := a.given.Pos
			if a.given.Struct != nil {
				pos = f.Value.Pos
			}
			remedy := "Change the value or the type. Division is real: round with floor(), ceil() or round()."
			if f.Type.Scalar.Real() {
				remedy = "Choose other units, or a wider type."
			}
			return fault.Inputf(pos, "%s: %v", a.name(), err).Try("%s", remedy)
		}
	}
	return nil
}

func (a *argument) setValue() error {
	if err := a.encode(); err != nil {
		return err
	}
	if a.driverHas && bytes.Equal(a.value, a.sent) {
		return nil
	}
	var err error
	if a.isPointer() {
		err = a.writeValue()
	} else {
		err = a.launch.kernel.SetValue(a.index, a.value)
	}
	kernelMayChangeIt := a.isPointer() && !a.declared.ReadOnly
	a.driverHas = err == nil && !kernelMayChangeIt
	copy(a.sent, a.value)
	return err
}

// writeValue sends a value that the kernel takes by pointer. It fills only the parts that changed,
// and does not wait for the launches that read the old value.
func (a *argument) writeValue() error {
	context := a.launch.sim.context
	if a.mem == nil {
		mem, err := context.NewMem(fmt.Sprint("argument ", a.index+1), cl.Layout{Bytes: int64(len(a.value))})
		if err != nil {
			return err
		}
		a.mem = mem
		if err := a.launch.kernel.SetMem(a.index, mem); err != nil {
			return err
		}
	}
	for at := 0; at < len(a.value); at += cl.MaxPattern {
		part := a.value[at:][:cl.MaxPattern]
		if a.driverHas && bytes.Equal(part, a.sent[at:][:cl.MaxPattern]) {
			continue
		}
		if err := context.FillPart(a.mem, part, int64(at), cl.MaxPattern); err != nil {
			return err
		}
	}
	return nil
}
