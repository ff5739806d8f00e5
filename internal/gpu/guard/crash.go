package guard

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"tandem/internal/files/output"
)

// Crash is how a worker ended, when that was not in order.
type Crash struct {
	How      string        // This names the signal or the exit status. It is empty after a hang.
	Limit    time.Duration // The worker was killed for running past this limit. It is 0 if the worker ended by itself.
	Overall  bool          // That limit was the one on the whole run.
	Dump     string        // This is what the Go runtime printed.
	Cause    error         // This is what the worker gave to Board.Blame, if anything.
	Stopping bool          // The worker had been asked to stop.
	Places   []Place       // These contexts were busy.
	Runs     []Place       // These have run kernels and kept a journal, whether or not they were busy.

	Leftovers []output.Leftover // The worker gave these to Board.Leaves.
}

// Hung reports whether the supervisor killed the worker for running past a limit.
func (c *Crash) Hung() bool { return c.Limit > 0 }

// Panic is the message of the Go panic that ended the worker, or "".
func (c *Crash) Panic() string {
	firstLine, _, _ := strings.Cut(c.Dump, "\n")
	if message, found := strings.CutPrefix(firstLine, "panic: "); found {
		return message
	}
	return ""
}

// GaveUp reports whether a library ended the worker on purpose, by calling exit or abort.
func (c *Crash) GaveUp() bool {
	return strings.HasPrefix(c.How, "abort") || strings.HasPrefix(c.How, exitedWithStatus) && c.Dump == ""
}

const exitedWithStatus = "it ended the process with status "

var outOfMemory = regexp.MustCompile(`(?m)^fatal error: .*(out of memory|cannot allocate memory)`)

// OutOfMemory reports whether the Go runtime ended the worker because the system refused it memory.
func (c *Crash) OutOfMemory() bool { return outOfMemory.MatchString(c.Dump) }

// Killed reports whether something else killed the worker, as the system does when memory runs out.
func (c *Crash) Killed() bool { return c.How == "killed" }

// Place is what one OpenCL context was doing.
type Place struct {
	Call    string // This is empty if the context was between two calls.
	Fault   string // This is the driver's answer to Call, if the process lived to get one.
	Device  string
	Kernels []string // These were in flight.
	From    int      // The earliest of them belongs to this step.
	Step    int      // This step was the last to be queued.
	Journal [][]byte // These are the entries since the slot's last BeginJournal.

	BusyFor    time.Duration // Kernels had been in flight for so long at the Fault.
	NoWatchdog bool          // The device is known to let a launch take any time.

	slot int
}

// RunsKernels reports whether kernels may be to blame. A compiler can fail by itself, whatever
// is running meanwhile.
func (p Place) RunsKernels() bool { return p.Kernels != nil && p.Call != "clBuildProgram" }

// place reads a slot. The journal is not on the page, and is left out.
func (p *page) place(slot int) Place {
	state := &p.slots[slot]
	place := Place{Fault: state.fault.String(), Device: state.device.String(), From: int(state.firstStep), Step: int(state.step), slot: slot}
	place.BusyFor, place.NoWatchdog = state.busyFor, state.unwatched
	if state.crossings.Load()%2 == 1 || place.Fault != "" {
		place.Call = state.call.String()
	}
	for i := range min(state.inFlight.Load(), maxKernels) {
		place.Kernels = append(place.Kernels, state.kernels[i].String())
	}
	return place
}

// places lists the contexts that were busy. If the driver reported a fault in one, it gives that one alone.
func (p *page) places() []Place {
	var places []Place
	for slot := range p.slots {
		switch place := p.place(slot); {
		case place.Fault != "":
			return []Place{place}
		case place.Call != "" || place.Kernels != nil:
			places = append(places, place)
		}
	}
	return places
}

// suspects lists a context that has hung. If it waits for kernels, the other contexts with kernels
// in flight follow, because one endless kernel holds up a whole device.
func (p *page) suspects(hung int) []Place {
	places := []Place{p.place(hung)}
	for slot := range p.slots {
		if other := p.place(slot); slot != hung && places[0].RunsKernels() && other.RunsKernels() {
			places = append(places, other)
		}
	}
	return places
}

// howItEnded names the signal or the exit status. A signal that arrives on a Go thread shows only in the dump.
func howItEnded(state *os.ProcessState, dump string) string {
	const windowsAccessViolation uint32 = 0xc0000005
	if uint32(state.ExitCode()) == windowsAccessViolation || strings.HasPrefix(dump, fmt.Sprintf("Exception %#x", windowsAccessViolation)) {
		return "access violation"
	}
	for _, line := range strings.SplitN(dump, "\n", 8) {
		_, cause, found := strings.Cut(line, ": ")
		if found && (strings.HasPrefix(line, "SIG") || strings.HasPrefix(line, "[signal SIG")) {
			cause, _, _ = strings.Cut(cause, " code=")
			return strings.Replace(cause, "violation", "fault", 1) // The system calls it a segmentation fault.
		}
	}
	if state.Exited() && state.ExitCode() < 256 {
		return fmt.Sprint(exitedWithStatus, state.ExitCode())
	}
	return strings.TrimSuffix(strings.TrimPrefix(state.String(), "signal: "), " (core dumped)")
}
