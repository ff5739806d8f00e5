package compute

import (
	"fmt"
	"time"

	"tandem/internal/scene"
)

// liveLookInterval is the time between two looks at what a live run derives.
const liveLookInterval = 500 * time.Millisecond

func (l *launch) lookIsDue() bool { return !l.sim.options.Live || time.Now().After(l.nextLook) }

// queueAndLook runs a kernel of a derive pass, and fails if it has written out of bounds, or read beyond a
// stencil's radius. No replay repeats derive passes, so the guards are looked at before and after the kernel.
func (l *launch) queueAndLook() error {
	s := l.sim
	earlier := s.checkDerived(nil, l.writes...)
	if err := l.queue(); err != nil {
		return err
	}
	if err := s.checkDerived(l, l.writes...); err != nil {
		return err
	}
	if l.generated {
		if err := s.checkFailures(); err != nil {
			return err
		}
	}
	l.nextLook = time.Now().Add(liveLookInterval)
	return earlier
}

// checkDerived fails if a derive pass has written outside one of the buffers since the last look.
// If just one launch has run since, it is the culprit. Otherwise that is nil.
func (s *Simulation) checkDerived(culprit *launch, buffers ...*scene.Buffer) error {
	alarm, err := s.findOverrun(buffers, byDerive)
	switch {
	case alarm == nil:
		return err
	case culprit == nil:
		return alarm.Overrun.Blame("", fmt.Sprint("in a [[derive]] pass, by step ", s.Steps()), alarm.Buffer.Pos)
	}
	return alarm.Overrun.Blame(culprit.Kernel, culprit.when(), culprit.pos)
}
