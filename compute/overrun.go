package compute

import (
	"fmt"

	"tandem/internal/fault"
	"tandem/internal/scene"
)

const boundsRemedy = "Check the kernel's indices against over and the buffer's size. A padded range needs a bounds check."

// Overrun is an access outside a buffer.
type Overrun struct {
	Buffer      *scene.Buffer
	Bytes       int64 // This is the buffer's size.
	First, Last int64 // These bytes were reached, counted from the buffer's start.
	Further     bool  // They end at the far edge of a guard, so more may have been.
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

func (o *Overrun) describe(when string) string {
	return describeOverrun(o.Buffer.Name, int64(o.Buffer.Type.Size()), o.Bytes, [2]int64{o.First, o.Last}, o.Further, when)
}

// describeOverrun says where a run of bytes lies, in elements of the memory that it should lie in.
func describeOverrun(name string, elementSize, bytes int64, reached [2]int64, further bool, when string) string {
	side := "past the end"
	if reached[0] < 0 {
		side = "before the start"
	}
	element := func(at int64) int64 {
		if at < 0 {
			at -= elementSize - 1 // Division rounds towards zero.
		}
		return at / elementSize
	}
	first, last := element(reached[0]), element(reached[1])
	offsets := fmt.Sprint("offset ", first)
	if last != first {
		offsets = fmt.Sprintf("offsets %d to %d", first, last)
	}
	if further {
		offsets += " at least"
	}
	return fmt.Sprintf("%s of %s %s: at %s, where %s has the offsets 0 to %d", side, name, when, offsets, name, bytes/elementSize-1)
}
