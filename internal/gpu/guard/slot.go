package guard

import (
	"slices"
	"strings"
	"time"
)

// Slot is one context's place on the board, for one thread at a time.
type Slot struct {
	// Careful has every kernel waited for, so that a crash names the one that caused it.
	Careful bool

	record  *record
	free    func()
	call    string
	kernels []string

	queued, budget int
	since          time.Time // of the first launch that has not been waited for
}

// Release gives the place back, unless it holds a fault for the supervisor to read.
func (s *Slot) Release() {
	if !s.faulted() {
		s.record.inFlight.Store(0)
		s.free()
	}
}

func (s *Slot) faulted() bool { return s.record.fault.length != 0 }

// Describe notes the device, and a job from which the work can be run again.
func (s *Slot) Describe(device string, job []byte) {
	s.record.device.set(device)
	s.record.job.set(string(job))
}

// Step notes the step that is being queued.
func (s *Slot) Step(step int) {
	if !s.faulted() {
		s.record.step = int64(step)
	}
}

// Enter notes a call into a driver.
func (s *Slot) Enter(call string) {
	if s.call != call && !s.faulted() {
		s.call = call
		s.record.call.set(call)
	}
	s.record.turns.Add(1)
}

// Leave ends it; fault names a result that may mean that a kernel has faulted.
func (s *Slot) Leave(fault string) {
	s.record.turns.Add(1)
	switch {
	case s.faulted() || s.queued == 0:
	case fault != "":
		s.record.fault.set(fault)
	case s.call == "clFinish" || strings.HasPrefix(s.call, "clEnqueueMap"):
		s.waited()
	}
}

// Launch notes a kernel that is about to be queued, and says whether to wait for it.
//
// The time limit is for one kernel, but only a wait can be timed. So no more are queued than
// the device has shown it finishes in a fraction of a second. That budget soon outgrows any
// frame that is fast enough for a wait to matter.
func (s *Slot) Launch(kernel string) (wait bool) {
	if s.queued++; s.queued == 1 {
		s.since, s.record.from = time.Now(), s.record.step
	}
	if n := len(s.kernels); n < maxKernels && !s.faulted() && !slices.Contains(s.kernels, kernel) {
		s.record.kernels[n].set(kernel)
		s.kernels = append(s.kernels, kernel)
		s.record.inFlight.Store(int64(n + 1))
	}
	return s.Careful || s.queued >= s.budget
}

func (s *Slot) waited() {
	const quick, slow, most = 100 * time.Millisecond, 500 * time.Millisecond, 1 << 15
	if took := time.Since(s.since); took > slow {
		s.budget = max(1, int(float64(s.queued)*quick.Seconds()/took.Seconds()))
	} else if took < quick && s.queued >= s.budget {
		s.budget = min(4*s.budget, most)
	}
	s.queued, s.kernels = 0, s.kernels[:0]
	s.record.inFlight.Store(0)
}
