package compute

import (
	"encoding/binary"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
)

// checkOverflows fails if a scan or a reduce has had a result that its buffer cannot hold. It waits
// for the device only if the scene has a pass that might.
func (s *Simulation) checkOverflows() error {
	if s.plan.Overflows == nil {
		return nil
	}
	flags := s.store(s.plan.OverflowFlags)
	var errs fault.List
	err := s.context.MapAlarms(flags.mem, cl.Read, func(words []byte) error {
		for i, o := range s.plan.Overflows {
			if binary.LittleEndian.Uint32(words[4*i:]) != 0 {
				errs.Add(fault.Failedf("a result of this %s does not fit in %s, %s, by step %d", o.Kind, o.Into.Name, fault.A(o.Into.Kind()), s.Steps()).
					At(o.Pos).Try("Give %s a type that holds it, such as long or double.", o.Into.Name))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.overflowed = errs.Len() > 0
	return errs.Err()
}

// Overflowed reports whether an overflow has been found in the present state.
func (s *Simulation) Overflowed() bool { return s.overflowed }
