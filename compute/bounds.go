package compute

import (
	"encoding/binary"
	"fmt"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
)

// boundsTable is the start of the table in which a checked kernel finds the sizes of its arguments,
// and notes an access outside them. kernels/engine/bounds.h explains the fields.
type boundsTable struct {
	Failed, Site uint32
	ID, Bytes    int64
	Offset, Size int64
	Call         int64
	Item         [3]uint64
	Count        int64
}

// boundsSlot follows in the table for each argument.
type boundsSlot struct{ Start, Bytes, Space, ID int64 }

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
			slots[a.index] = boundsSlot{Bytes: a.reach(), Space: int64(a.declared.Space), ID: int64(a.index)}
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
	l.sim.outOfBounds = l.describeAccess(found)
	return l.sim.outOfBounds
}

func (l *launch) describeAccess(found boundsTable) error {
	checked := l.bounds.program
	site := checked.sites[found.Site]
	verb := "read"
	if site.Writes {
		verb = "wrote"
	}
	// Only the part of the access that lies outside is named.
	o := &Overrun{Bytes: found.Bytes, ElementSize: found.Size, First: max(found.Offset, found.Bytes), Last: found.Offset + found.Size - 1}
	if found.Offset < 0 {
		o.First, o.Last = found.Offset, min(o.Last, -1)
	}
	remedy := "Check the index against the size that is declared."
	if found.ID < 0 {
		o.Name = "the array " + checked.sites[-1-found.ID].Array
	} else if a := l.arguments[found.ID]; a.given.Buffer == nil {
		o.Name = a.declared.Name
	} else {
		o.Name, o.ElementSize, remedy = a.given.Buffer.Name, int64(a.given.Buffer.Type.Size()), boundsRemedy
	}
	item := strings.Trim(strings.ReplaceAll(fmt.Sprint(found.Item[:len(l.Over)]), " ", ", "), "[]")
	where := fmt.Sprintf("That was the work-item (%s) of the pass at %s", item, l.pos)
	if site.Helper && found.Call >= 0 {
		where += fmt.Sprint(", in a call at ", checked.places[found.Call])
	}
	return fault.Failedf("the kernel %s %s %s", l.Kernel, verb, o.describe(l.when())).At(checked.places[site.Line]).Try("%s.\n%s", where, remedy)
}

// OutOfBounds is the error of the last access that --check-bounds has caught, or nil.
func (s *Simulation) OutOfBounds() error { return s.outOfBounds }
