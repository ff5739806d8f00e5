package checkpoint

import (
	"math"
	"time"

	"tandem/internal/files/output"
)

// Schedule says where a run keeps its state, and how often before its end.
type Schedule struct {
	Path     string        // empty for nowhere; a number mark in it takes the step
	Steps    int           // at every multiple of this, or
	Interval time.Duration // this long after the last

	step int
	when time.Time
}

// PathAt is the file for a step.
func (s *Schedule) PathAt(step int) string { return output.Number(s.Path, step) }

// Restart begins a period, at the start of a run or after a checkpoint.
func (s *Schedule) Restart(step int) { s.step, s.when = step, time.Now() }

// Next is the step at which the period ends, if it is counted in steps.
func (s *Schedule) Next() int {
	if s.Steps == 0 {
		return math.MaxInt
	}
	return (s.step/s.Steps + 1) * s.Steps
}

// Due reports whether the period has ended.
func (s *Schedule) Due(step int) bool {
	s.step = min(s.step, step) // a window's run may have been reset
	return step >= s.Next() || s.Interval > 0 && step > s.step && time.Since(s.when) >= s.Interval
}
