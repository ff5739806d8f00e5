package checkpoint

import (
	"math"
	"time"

	"tandem/internal/files/output"
)

// Schedule says where a run writes its state, and how often before its end.
type Schedule struct {
	Path     string        // It is empty for nowhere. A mark such as %d in it takes the step.
	Steps    int           // If set, a checkpoint is due at every multiple of this.
	Interval time.Duration // If set, one is due this long after the last.

	// The present period began at this step and time.
	step  int
	began time.Time
}

// PathAt is the file for a step.
func (s *Schedule) PathAt(step int) string { return output.ParsePattern(s.Path).Path(step) }

// Restart begins a period: at the start of a run, after a checkpoint, or after going back.
func (s *Schedule) Restart(step int) {
	s.step = step
	s.began = time.Now()
}

// Next is the step at which the period ends, if it is counted in steps.
func (s *Schedule) Next() int {
	if s.Steps == 0 {
		return math.MaxInt
	}
	return (s.step/s.Steps + 1) * s.Steps
}

// Due reports whether the period has ended.
func (s *Schedule) Due(step int) bool {
	return step >= s.Next() || s.Interval > 0 && step > s.step && time.Since(s.began) >= s.Interval
}
