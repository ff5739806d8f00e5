package guard

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// Crash is how a worker ended, when that was not in order.
type Crash struct {
	How     string        // the signal or the exit status; empty after a hang or a fault
	Limit   time.Duration // the limit that it ran past; 0 if it ended by itself
	Overall bool          // that was the limit on the whole
	Trace   string        // what the Go runtime printed
	Places  []Place
}

// Place is what one context was doing.
type Place struct {
	Call    string // empty if it was between calls
	Fault   string // the driver's answer to Call, if the process lived
	Device  string
	Kernels []string // in flight
	From    int      // the step of the earliest of them
	Step    int      // the last one queued
	Job     []byte
}

// RunsKernels reports whether kernels may be to blame. A compiler can fail by itself, whatever
// is running meanwhile.
func (p Place) RunsKernels() bool { return p.Kernels != nil && p.Call != "clBuildProgram" }

func (r *record) place() Place {
	p := Place{Fault: r.fault.String(), Device: r.device.String(), From: int(r.from), Step: int(r.step), Job: []byte(r.job.String())}
	if r.turns.Load()%2 == 1 || p.Fault != "" {
		p.Call = r.call.String()
	}
	for i := range min(r.inFlight.Load(), maxKernels) {
		p.Kernels = append(p.Kernels, r.kernels[i].String())
	}
	return p
}

// places lists the contexts that were busy; one whose driver reported a fault stands alone.
func (p *page) places() []Place {
	var places []Place
	for i := range p.slots {
		switch place := p.slots[i].place(); {
		case place.Fault != "":
			return []Place{place}
		case place.Call != "" || place.Kernels != nil:
			places = append(places, place)
		}
	}
	return places
}

// suspects lists a context that has hung and, if it waits for kernels, the others that have some
// in flight: one endless kernel holds up a whole device.
func (p *page) suspects(hung int) []Place {
	places := []Place{p.slots[hung].place()}
	for i := range p.slots {
		if other := p.slots[i].place(); i != hung && places[0].RunsKernels() && other.RunsKernels() {
			places = append(places, other)
		}
	}
	return places
}

// howItEnded names the signal. One that arrives on a Go thread shows only in the trace.
func howItEnded(state *os.ProcessState, trace string) string {
	const accessViolation = 0xc0000005 // Windows
	if uint32(state.ExitCode()) == accessViolation || strings.HasPrefix(trace, fmt.Sprintf("Exception %#x", uint32(accessViolation))) {
		return "access violation"
	}
	for _, line := range strings.SplitN(trace, "\n", 8) {
		if _, cause, found := strings.Cut(line, ": "); found && (strings.HasPrefix(line, "SIG") || strings.HasPrefix(line, "[signal SIG")) {
			cause, _, _ = strings.Cut(cause, " code=")
			return strings.Replace(cause, "violation", "fault", 1) // as the system names it
		}
	}
	if state.Exited() && state.ExitCode() < 256 {
		return fmt.Sprintf("it ended the process with status %d", state.ExitCode())
	}
	return strings.TrimSuffix(strings.TrimPrefix(state.String(), "signal: "), " (core dumped)")
}
