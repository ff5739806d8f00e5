package outputs

import "tandem/internal/files/checkpoint"

// stops numbers the stops of a run. A resumed run goes on from its checkpoint's last number, even
// with another --every.
type stops struct {
	every   int
	start   int // The run begins at this step.
	resumed bool

	first int // This is the number of the first stop at or after the start.

	// startIsDone says that the start is a stop whose files the run before has written.
	startIsDone bool
	// sameNumbers says that a file which has a stop's number is of that stop's step.
	sameNumbers bool
	// known says that the files with numbers below the first are those from before the start.
	known bool
}

// newStops takes the checkpoint that the run resumes from, or nil.
func newStops(every int, from *checkpoint.Header) stops {
	s := stops{every: max(every, 1), sameNumbers: true}
	if from == nil {
		return s
	}
	s.resumed = true
	s.start = from.Step
	firstStep := roundUp(s.start, s.every)
	last := from.LastStop
	s.known = last != nil
	s.sameNumbers = last != nil && last.Every == every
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

// number is that of the last stop at or before a step.
func (s stops) number(step int) int {
	return s.first + step/s.every - roundUp(s.start, s.every)/s.every
}

// isDone reports whether the run before has written the files of this stop, where it had the same outputs.
func (s stops) isDone(number int) bool { return s.startIsDone && number == s.first }

// firstNew is the number of the first stop that the run before has not written.
func (s stops) firstNew() int {
	if s.startIsDone {
		return s.first + 1
	}
	return s.first
}
