package compute

import (
	"encoding/binary"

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
	var errs fault.List
	err := s.context.MapAlarms(flags.mem, cl.Read, func(words []byte) error {
		for i, f := range s.plan.Failures {
			if binary.LittleEndian.Uint32(words[4*i:]) != 0 {
				errs.Add(fault.Failedf("%s, by step %d", f.What, s.Steps()).At(f.Pos).Try("%s", f.Remedy))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.failed = errs.Len() > 0
	return errs.Err()
}

// Failed reports whether such an error has been found in the present state.
func (s *Simulation) Failed() bool { return s.failed }
