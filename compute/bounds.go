package compute

import (
	"encoding/binary"
	"fmt"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
)

// boundsTable is the start of the table in which a checked kernel finds the sizes of its arguments,
// and notes an access outside them. kernels/engine/bounds.h explains the fields.
type boundsTable struct {
	Failed, Site            uint32
	Culprit, Offset, Extent int64
	Item                    [3]uint64
	Count                   int64
}

// boundsSlot follows in the table for each argument.
type boundsSlot struct{ Start, Bytes, Space int64 }

// boundsCheck is what a launch has under --check-bounds.
type boundsCheck struct {
	program *instrumented
	table   *cl.Mem // It is allocated for the first launch.
}

// newKernel creates the launch's kernel object. A checked one has two more arguments, which are hidden here.
func (l *launch) newKernel(name string) (*cl.Kernel, error) {
	if !l.sim.options.CheckBounds || l.Source != nil {
		return l.program.NewKernel(name)
	}
	if l.program.checked == nil {
		checked, err := l.program.instrument()
		if err != nil {
			return nil, err
		}
		l.program.checked = checked
	}
	l.bounds = &boundsCheck{program: l.program.checked}
	kernel, err := l.program.checked.NewKernel(name)
	if err != nil {
		return nil, err
	}
	kernel.Args = kernel.Args[:len(kernel.Args)-2]
	return kernel, nil
}

// writeBounds comes before a checked launch, when its other arguments have been set.
func (l *launch) writeBounds() error {
	slots := make([]boundsSlot, len(l.kernel.Args))
	for _, a := range l.arguments {
		if a.isPointer() || a.declared.Space == cl.Local {
			slots[a.index] = boundsSlot{Bytes: a.reach(), Space: int64(a.declared.Space)}
		}
	}
	head := boundsTable{Count: int64(len(slots))}
	if l.bounds.table == nil {
		if err := l.allocateBounds(binary.Size(head) + binary.Size(slots)); err != nil {
			return err
		}
	}
	return l.sim.context.MapAlarms(l.bounds.table, cl.Overwrite, func(table []byte) error {
		n, err := binary.Encode(table, binary.LittleEndian, head)
		if err != nil {
			return err
		}
		_, err = binary.Encode(table[n:], binary.LittleEndian, slots)
		return err
	})
}

func (l *launch) allocateBounds(bytes int) error {
	table, err := l.sim.context.NewMem("bounds", cl.Layout{Bytes: int64(bytes)})
	if err != nil {
		return err
	}
	l.bounds.table = table
	if err := l.kernel.SetMem(len(l.kernel.Args), table); err != nil {
		return err
	}
	return l.kernel.SetValue(len(l.kernel.Args)+1, binary.LittleEndian.AppendUint32(nil, 1))
}

// reach is the number of bytes behind a pointer argument.
func (a *argument) reach() int64 {
	switch {
	case a.given.Local != nil:
		return int64(a.localBytes)
	case a.given.Struct != nil:
		return int64(a.given.Struct.Size)
	case a.given.Buffer == nil:
		return int64(a.fields[0].Type.Size())
	}
	return a.mem.Bytes
}

// readBounds waits for a checked launch, and fails if it has gone out of bounds.
func (l *launch) readBounds() error {
	var found boundsTable
	err := l.sim.context.MapAlarms(l.bounds.table, cl.Read, func(table []byte) error {
		_, err := binary.Decode(table, binary.LittleEndian, &found)
		return err
	})
	if err != nil {
		return l.failed(err)
	}
	if found.Failed == 0 {
		return nil
	}
	site := l.bounds.program.sites[found.Site]
	verb := "read"
	if site.Writes {
		verb = "wrote"
	}
	overrun := &Overrun{Name: "the array " + site.Array, ElementSize: 1, Bytes: found.Extent, First: found.Offset, Last: found.Offset}
	if found.Culprit >= 0 {
		overrun = l.arguments[found.Culprit].overrun(found.Offset, found.Extent)
	}
	item := strings.Trim(strings.ReplaceAll(fmt.Sprint(found.Item[:len(l.Over)]), " ", ", "), "[]")
	err = fault.Failedf("the kernel %s %s %s", l.Kernel, verb, overrun.describe(l.when())).At(l.bounds.program.places[site.Line]).
		Try("That was the work-item (%s) of the pass at %s.\n%s", item, l.pos, boundsRemedy)
	l.sim.outOfBounds = err
	return err
}

// overrun describes the part of an access that lies outside the argument's memory.
func (a *argument) overrun(offset, bytes int64) *Overrun {
	o := &Overrun{Name: a.declared.Name, ElementSize: int64(max(a.resolved.Size, 1)), Bytes: a.reach(), First: offset, Last: offset + bytes - 1}
	if b := a.given.Buffer; b != nil {
		o.Name, o.ElementSize = b.Name, int64(b.Type.Size())
	} else if t, known := elem.Parse(a.declared.Type); known {
		o.ElementSize = int64(t.Size())
	}
	if offset < 0 {
		o.Last = min(o.Last, -1)
	} else {
		o.First = max(o.First, o.Bytes)
	}
	return o
}

// OutOfBounds is the error of the last access that --check-bounds has caught, or nil.
func (s *Simulation) OutOfBounds() error { return s.outOfBounds }
