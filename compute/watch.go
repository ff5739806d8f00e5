package compute

import (
	"encoding/binary"
	"math"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// watched is a buffer of floats that the steps write, with the pass that looks through it.
type watched struct {
	buffer *scene.Buffer
	pass   *pass

	firstSlot, slots int // These are its part of plan.Alarms.
}

// These are the kinds of value that are not finite, in the order of their words in plan.Alarms.
const (
	nan = iota
	infinity
	kinds
)

// allowance says which kinds are no blow-up in a buffer, since it was given such values.
type allowance [kinds]bool

// finding has, for each kind, the index of a buffer's first such element, or nowhere.
type finding [kinds]int

const nowhere = math.MaxInt

// none is in a word that a kernel would have lowered if it had found something.
const none = math.MaxUint32

// Alarm is a write outside a buffer, or else its first element that has turned NaN or infinite.
type Alarm struct {
	Buffer  *scene.Buffer // For NaN or infinity in a struct, this is the field.
	Overrun *Overrun
	Index   int
	NaN     bool
}

func (s *Simulation) planWatch(errs *fault.List) {
	for _, w := range s.plan.Watches {
		if writesTo(s.step, w.Buffer) {
			search := s.compile([]*plan.Pass{w.Pass}, errs)[0]
			s.watched = append(s.watched, watched{buffer: w.Buffer, pass: search, firstSlot: w.FirstSlot, slots: w.Slots})
		}
	}
}

// Watches reports whether Check has anything to look at.
func (s *Simulation) Watches() bool {
	return s.watched != nil || s.programs.own != nil || s.plan.Failures != nil
}

// AllowGiven comes before the first Check after Start. Whichever of NaN and infinity the scene has
// given a buffer is from then on no blow-up there, nor in a buffer that it is swapped with.
func (s *Simulation) AllowGiven() error { return s.allowWhatIsIn((*scene.Buffer).Given) }

func (s *Simulation) allowWhatIsIn(isGiven func(*scene.Buffer) bool) error {
	given := slices.DeleteFunc(slices.Clone(s.watched), func(w watched) bool { return !isGiven(w.buffer) })
	findings, err := s.search(given)
	if err != nil {
		return err
	}
	for kind := range kinds {
		has := make([]bool, len(s.plan.Buffers))
		for i, w := range given {
			has[w.buffer.Index] = findings[i][kind] != nowhere
		}
		s.plan.AddSwapped(has)
		for _, w := range s.watched {
			allowed := s.allowed[w.buffer.Name]
			allowed[kind] = allowed[kind] || has[w.buffer.Index]
			s.allowed[w.buffer.Name] = allowed
		}
	}
	return nil
}

// Check looks for a write out of bounds and for a blow-up, and waits for the device.
// The alarm is nil if there is neither.
func (s *Simulation) Check() (*Alarm, error) {
	if alarm, err := s.findOverrun(s.guards.common, byState); alarm != nil || err != nil {
		return alarm, err
	}
	if err := s.checkFailures(); err != nil {
		return nil, err
	}
	findings, err := s.search(s.watched)
	if err != nil {
		return nil, err
	}
	for i, w := range s.watched {
		found := findings[i]
		for kind, allowed := range s.allowed[w.buffer.Name] {
			if allowed {
				found[kind] = nowhere
			}
		}
		if first := min(found[nan], found[infinity]); first != nowhere {
			alarm := &Alarm{Buffer: w.buffer, Index: first, NaN: first == found[nan]}
			return alarm, s.findField(alarm)
		}
	}
	return nil, nil
}

// findField narrows an alarm in a buffer of structs down to the first field that has raised it.
func (s *Simulation) findField(alarm *Alarm) error {
	b := alarm.Buffer
	if b.Type.Struct == nil {
		return nil
	}
	return s.context.MapOne(s.store(b).mem, alarm.Index, b.Type.Size(), func(element []byte) error {
		for _, f := range plan.WatchedFields(b) {
			t, _ := f.Value()
			for i := range t.Width {
				v := t.Scalar.Get(element[f.Offset+i*t.Scalar.Size():])
				if alarm.NaN && math.IsNaN(v) || !alarm.NaN && math.IsInf(v, 0) {
					alarm.Buffer = b.FieldBuffer(f)
					return nil
				}
			}
		}
		return nil
	})
}

// search gives a finding for each of the buffers.
func (s *Simulation) search(buffers []watched) ([]finding, error) {
	if len(buffers) == 0 {
		return nil, nil
	}
	hook := s.AfterPass // It may be what has called this.
	s.AfterPass = nil
	defer func() { s.AfterPass = hook }()
	alarms := s.store(s.plan.Alarms)
	if err := s.fill(alarms, binary.LittleEndian.AppendUint32(nil, none)); err != nil {
		return nil, err
	}
	for _, w := range buffers {
		if err := s.runPass(w.pass); err != nil {
			return nil, err
		}
	}
	findings := make([]finding, len(buffers))
	return findings, s.context.MapAlarms(alarms.mem, cl.Read, func(words []byte) error {
		for i, w := range buffers {
			for kind := range kinds {
				findings[i][kind] = w.first(kind, words)
			}
		}
		return nil
	})
}

// first returns the index of the buffer's first element of a kind, given the contents of plan.Alarms.
func (w watched) first(kind int, words []byte) int {
	for span := range w.slots {
		at := binary.LittleEndian.Uint32(words[4*(kinds*(w.firstSlot+span)+kind):])
		if at != none {
			return span*plan.Span + int(at)
		}
	}
	return nowhere
}
