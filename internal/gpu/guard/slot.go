package guard

import (
	"slices"
	"strings"
	"time"
)

// Slot is one OpenCL context's place on the board. It is for one thread at a time.
// After the driver has reported a fault, the slot keeps what it held then, for the supervisor to read.
type Slot struct {
	// Careful has every kernel waited for, so that a crash names the one that caused it.
	Careful bool

	board *Board
	index int
	state *slotState

	call    string   // This is the latest call, as the page has it.
	kernels []string // These are the kernels in flight, as the page has them.

	queued      int       // So many launches have not been waited for.
	budget      int       // So many launches may be queued before a wait.
	firstLaunch time.Time // The earliest of the queued launches was made then.
}

// Release gives the place back, and drops its journal.
func (s *Slot) Release() {
	if s.faulted() {
		return
	}
	s.state.inFlight.Store(0)
	s.state.launched = false
	s.board.send(record{Kind: journalDrop, Slot: s.index})
	s.board.release(s.index)
}

func (s *Slot) faulted() bool { return s.state.fault.length != 0 }

// Describe notes the name of the device, and whether it is known to have no watchdog.
func (s *Slot) Describe(device string, noWatchdog bool) {
	s.state.device.set(device)
	s.state.unwatched = noWatchdog
}

// BeginJournal drops the journal that the supervisor holds for this slot, and starts it again with entry.
// After a crash the journal is Place.Journal, from which the work can be run again.
func (s *Slot) BeginJournal(entry []byte) {
	if !s.faulted() {
		s.board.send(record{Kind: journalBegin, Slot: s.index, Data: entry})
	}
}

// Journal appends an entry, of any size, to the slot's journal. The entry reaches the supervisor
// even if the worker dies right after the call. It costs one write to a pipe, and the caller keeps
// the slice. Without a supervisor, Journal and BeginJournal do nothing.
func (s *Slot) Journal(entry []byte) {
	if !s.faulted() {
		s.board.send(record{Kind: journalEntry, Slot: s.index, Data: entry})
	}
}

// Step notes the step that is being queued.
func (s *Slot) Step(step int) {
	if !s.faulted() {
		s.state.step = int64(step)
	}
}

// Enter notes the start of a call into a driver.
func (s *Slot) Enter(call string) {
	if s.call != call && !s.faulted() {
		s.call = call
		s.state.call.set(call)
	}
	s.state.crossings.Add(1)
}

// Leave notes the end of that call. If its result may mean that a kernel has faulted, fault names the result.
func (s *Slot) Leave(fault string) {
	s.state.crossings.Add(1)
	if s.faulted() || s.queued == 0 {
		return
	}
	if fault != "" {
		s.state.fault.set(fault)
		s.state.busyFor = time.Since(s.firstLaunch)
		return
	}
	if s.call == "clFinish" || s.call == "clEnqueueReadBuffer" || strings.HasPrefix(s.call, "clEnqueueMap") {
		s.queueDrained()
	}
}

// Launch notes a kernel that is about to be queued, and says whether to wait for it.
//
// The time limit is for one kernel, but only a wait can be timed. So no more are queued than
// the device has shown it finishes in a fraction of a second. That budget soon outgrows any
// frame that is fast enough for a wait to matter.
func (s *Slot) Launch(kernel string) (wait bool) {
	s.queued++
	if s.queued == 1 {
		s.firstLaunch = time.Now()
		s.state.firstStep = s.state.step
		s.state.launched = true
	}
	if n := len(s.kernels); n < maxKernels && !s.faulted() && !slices.Contains(s.kernels, kernel) {
		s.state.kernels[n].set(kernel)
		s.kernels = append(s.kernels, kernel)
		s.state.inFlight.Store(int64(n + 1))
	}
	return s.Careful || s.queued >= s.budget
}

// queueDrained notes that no kernel is in flight, and fits the budget to the time that they took.
func (s *Slot) queueDrained() {
	const quick, slow, largestBudget = 100 * time.Millisecond, 500 * time.Millisecond, 1 << 15
	took := time.Since(s.firstLaunch)
	if took > slow {
		s.budget = max(1, int(float64(s.queued)*quick.Seconds()/took.Seconds()))
	} else if took < quick && s.queued >= s.budget {
		s.budget = min(4*s.budget, largestBudget)
	}
	s.queued = 0
	s.kernels = s.kernels[:0]
	s.state.inFlight.Store(0)
}
