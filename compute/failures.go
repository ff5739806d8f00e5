package compute

import (
	"encoding/binary"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
)

// checkFailures gives the errors that kernels have flagged, such as a sum that its buffer cannot hold.
// It waits for the device only if the scene has a pass that might fail so.
func (s *Simulation) checkFailures() error {
	if s.plan.Failures == nil {
		return nil
	}
	flags := s.store(s.plan.Flags)
	words := make([]uint32, len(s.plan.Failures))
	err := s.context.MapAlarms(flags.mem, cl.Read, func(contents []byte) error {
		_, err := binary.Decode(contents, binary.LittleEndian, words)
		return err
	})
	if err != nil {
		return err
	}
	var errs fault.List
	s.failed = false
	for flag, word := range words {
		if word == 0 {
			continue
		}
		f := s.plan.Failures[flag]
		i := slices.IndexFunc(s.stencils, func(p *stencilPass) bool { return p.Flag == flag })
		if i < 0 {
			errs.Add(fault.Failedf("%s, by step %d", f.What, s.Steps()).At(f.Pos).Try("%s", f.Remedy))
		} else {
			errs.Add(s.stencils[i].strayed(int(word) - 1))
		}
		if i >= 0 && s.stencils[i].plain.derives { // The state is sound, so a mended pass may go on.
			errs.Add(s.context.FillPart(flags.mem, []byte{0}, int64(4*flag), 4))
		} else {
			s.failed = true
		}
	}
	return errs.Err()
}

// strayed is the error of a function that has read one of its fields beyond the radius.
func (p *stencilPass) strayed(index int) error {
	field := p.Fields[min(index, len(p.Fields)-1)] // The flag may be older than an edit of the function.
	return fault.Failedf("%s has asked at() for a cell of %s beyond its radius, by step %d", p.Name, field.Buffer.Name, p.sim.Steps()).At(p.Pos).
		Try("Its offsets may be from %d to %d. Raise radius, of the pass or of that field. A field with a rim has no neighbours.", -field.Low, field.High)
}

// Failed reports whether such an error has been found in the present state.
func (s *Simulation) Failed() bool { return s.failed }
