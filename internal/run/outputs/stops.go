package outputs

import (
	"math"

	"tandem/internal/files/checkpoint"
	"tandem/internal/scene/formula"
)

// stops numbers the stops of a run. A resumed run goes on from its checkpoint's last number, even
// with another --every or --every-time.
type stops struct {
	every     int
	everyTime float64 // If it is above 0, stops follow the simulated time in place of the steps.
	start     int     // The run begins at this step.
	resumed   bool

	first int // This is the number of the first stop at or after the start.

	// startIsDone says that the start is a stop whose files the run before has written.
	startIsDone bool
	// sameNumbers says that a file which has a stop's number is of that stop's step.
	sameNumbers bool
	// known says that the files with numbers below the first are those from before the start.
	known bool

	// With everyTime, the next stop comes when the time has reached this multiple of it, and has this number.
	nextMultiple float64
	nextNumber   int
}

// newStops takes the checkpoint that the run resumes from, or nil.
func newStops(spec Spec, from *checkpoint.Header) stops {
	s := stops{every: max(spec.Every, 1), everyTime: spec.EveryTime, sameNumbers: true}
	if from == nil {
		return s
	}
	s.resumed = true
	s.start = from.Step
	last := from.LastStop
	s.known = last != nil
	s.sameNumbers = last != nil && last.Every == spec.Every && last.EveryTime == spec.EveryTime
	if s.everyTime > 0 {
		s.resumeByTime(float64(from.Time), last)
		return s
	}
	firstStep := roundUp(s.start, s.every)
	s.startIsDone = firstStep == s.start && (from.Format == 1 || last != nil && last.Step == s.start)
	switch {
	case last == nil:
		s.first = firstStep / s.every
	case s.sameNumbers:
		s.first = last.Number + (firstStep-last.Step)/s.every
	case s.startIsDone:
		s.first = last.Number
	default:
		s.first = last.Number + 1
	}
	return s
}

// multiples is how many whole times everyTime has passed.
func (s *stops) multiples(time float64) float64 {
	return math.Floor(time / s.everyTime * (1 + formula.TimeSlack))
}

// startAt makes the start of a fresh run its first stop. A series may start at any time.
func (s *stops) startAt(time float64) {
	if !s.resumed && s.everyTime > 0 {
		s.nextMultiple = s.multiples(time)
	}
}

func (s *stops) resumeByTime(time float64, last *checkpoint.Stop) {
	wasStop := last != nil && last.Step == s.start
	s.nextMultiple = s.multiples(time)
	isOnMultiple := s.nextMultiple >= time/s.everyTime*(1-formula.TimeSlack)
	if isStop := isOnMultiple && !s.sameNumbers || wasStop && s.sameNumbers; isStop {
		s.startIsDone = wasStop
	} else {
		s.nextMultiple++
	}
	switch {
	case last == nil: // Each step has at most one stop.
		s.first = int(min(max(s.nextMultiple, 0), float64(s.start+1)))
	case s.startIsDone:
		s.first = last.Number
	default:
		s.first = last.Number + 1
	}
	s.nextNumber = s.first
}

// isDueAt reports whether a stop that follows the simulated time has come.
func (s *stops) isDueAt(time float64) bool {
	return s.everyTime > 0 && s.multiples(time) >= s.nextMultiple
}

// take gives the number of the stop that has come, and goes on to the next.
func (s *stops) take(step int, time float64) int {
	if s.everyTime == 0 {
		return s.lastNumber(step)
	}
	s.nextMultiple = s.multiples(time) + 1
	s.nextNumber++
	return s.nextNumber - 1
}

// lastNumber is that of the last stop at or before a step. With everyTime, it is the most that this can be.
func (s *stops) lastNumber(step int) int {
	return s.first + step/s.every - roundUp(s.start, s.every)/s.every
}

// isDone reports whether the run before has written the files of this stop, where it had the same outputs.
func (s *stops) isDone(number int) bool { return s.startIsDone && number == s.first }

// firstNew is the number of the first stop that the run before has not written.
func (s *stops) firstNew() int {
	if s.startIsDone {
		return s.first + 1
	}
	return s.first
}
