package compute

import (
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// checkDoubles refuses the buffers of doubles that Tandem's own kernels would compute with, on a device
// that has none. Those kernels are built only when they first run, and their errors name no buffer.
func (s *Simulation) checkDoubles(errs *fault.List) {
	device := s.context.Device
	if device.FP64 {
		return
	}
	isDouble := func(d scene.Define) bool { return strings.Contains(d.Text, "double") }
	for _, l := range s.launches {
		if l.Source == nil || !slices.ContainsFunc(l.Source.Defines, isDouble) {
			continue
		}
		for _, b := range l.uses {
			if !b.Whole().Private && b.Type.Scalar == elem.Double {
				errs.Add(fault.Machinef("%s is a buffer of %s, and %s has no doubles", b.Name, b.Type, device.Name).At(b.Pos).
					Try("Use float, or choose another device with --device. `tandem doctor` shows fp64 for each."))
			}
		}
	}
}
