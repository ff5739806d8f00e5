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

// watched is a buffer of floats that the steps write.
type watched struct {
	buffer *scene.Buffer
	pass   *pass
	exempt bool // it was given NaN or infinity to start with
}

// Alarm is a buffer's first element that is NaN or infinite.
type Alarm struct {
	Buffer *scene.Buffer
	Index  int
}

func (s *Simulation) planWatch(errs *fault.List) {
	for _, w := range s.scene.Watches {
		if slices.ContainsFunc(s.step, func(p *pass) bool { return slices.Contains(p.writes, w.Buffer) }) {
			s.watched = append(s.watched, watched{buffer: w.Buffer, pass: s.compile([]*plan.Pass{w.Pass}, errs)[0]})
		}
	}
}

// Watches reports whether Check has anything to look at.
func (s *Simulation) Watches() bool { return s.watched != nil }

// Check looks for a blow-up, and waits for the device. At the start, a buffer whose given
// contents are not finite is from then on left alone, and so is one that it is swapped with.
func (s *Simulation) Check(start bool) (alarm *Alarm, err error) {
	if s.watched == nil {
		return nil, nil
	}
	hook, alarms := s.AfterPass, s.store(s.scene.Alarms)
	s.AfterPass = nil
	defer func() { s.AfterPass = hook }()
	err = s.fill(alarms, []byte{255, 255, 255, 255})
	for i := 0; i < len(s.watched) && err == nil; i++ {
		if w := &s.watched[i]; start || !w.exempt {
			w.exempt, err = false, s.runPass(w.pass)
		}
	}
	if err != nil {
		return nil, err
	}
	err = s.context.Map(alarms.mem, cl.Read, func(first []byte) error {
		given := make([]bool, len(s.scene.Buffers))
		found := func(w watched) uint32 { return binary.LittleEndian.Uint32(first[4*w.buffer.Index:]) }
		for _, w := range s.watched {
			given[w.buffer.Index] = start && found(w) != math.MaxUint32 && w.buffer.Given()
		}
		s.scene.AddSwapped(given)
		for i, w := range s.watched {
			if given[w.buffer.Index] {
				s.watched[i].exempt = true
			} else if alarm == nil && found(w) != math.MaxUint32 {
				alarm = &Alarm{w.buffer, int(found(w))}
			}
		}
		return nil
	})
	return alarm, err
}
