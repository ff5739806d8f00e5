package compute

import (
	"fmt"

	"tandem/internal/fault"
)

const boundsRemedy = "Check the kernel's indices against over and the buffer's size. A padded range needs a bounds check."

// Overrun is an access outside a buffer, an argument or an array.
type Overrun struct {
	Name               string
	Bytes, ElementSize int64
	First, Last        int64 // These bytes were reached, counted from its start.
	Further            bool  // They end at the far edge of a guard, so more may have been.
}

// Blame words a write that has changed a guard. The kernel is empty if it is not known.
func (o *Overrun) Blame(kernel, when string, pos fault.Pos) *fault.Error {
	who := "a kernel"
	if kernel != "" {
		who = "the kernel " + kernel
	}
	return fault.Failedf("%s wrote %s", who, o.describe(when)).At(pos).
		Try("%s\n--check-bounds names the line, and catches reads too.", boundsRemedy)
}

// describe says where the access was, in elements.
func (o *Overrun) describe(when string) string {
	side := "past the end"
	if o.First < 0 {
		side = "before the start"
	}
	first, last := o.element(o.First), o.element(o.Last)
	offsets := fmt.Sprint("offset ", first)
	if last != first {
		offsets = fmt.Sprintf("offsets %d to %d", first, last)
	}
	if o.Further {
		offsets += " at least"
	}
	return fmt.Sprintf("%s of %s %s: at %s, where the valid ones are 0 to %d", side, o.Name, when, offsets, o.Bytes/o.ElementSize-1)
}

func (o *Overrun) element(offset int64) int64 {
	if offset < 0 {
		offset -= o.ElementSize - 1 // Division rounds towards zero.
	}
	return offset / o.ElementSize
}

// when says at which point of the run the kernel is being launched.
func (l *launch) when() string {
	switch {
	case l.derives:
		return fmt.Sprint("in a [[derive]] pass at step ", l.sim.Steps())
	case l.sim.migrating:
		return whileMigrating
	case l.sim.starting:
		return "before the first step"
	}
	return fmt.Sprint("in step ", l.sim.Steps()+1)
}
