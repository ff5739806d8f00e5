package engine

import (
	"errors"

	"tandem/compute"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/hostmem"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// planAndCompile plans a job for a device, and gives the plan and its errors to compile. A driver tells
// how large a kernel's groups may be only when it has compiled it. So where that is less than the
// device allows, the job is planned again within the kernel's limit. Any thread may call it.
func (s *Session) planAndCompile(job Job, context *cl.Context, compile func(p *plan.Plan, planErr error) error) error {
	m, device := s.machine, context.Device
	layouts := compute.Layouts{Connect: func() (*cl.Context, error) { return context, nil }, Cache: &s.programs}
	defer layouts.Release()
	var options plan.Options
	options.Options = scene.Options{CPU: device.Type == "CPU", Sizes: m.sizesFor(device), LargestGroup: min(device.LargestGroup, device.GroupSides[0]), Log: m.Log}
	options.Measure = layouts.Measure
	options.Files = &m.files
	options.NVIDIA = device.IsNVIDIA()
	options.Hopper = device.IsHopper()
	options.LLVMPipe = device.CutsLoops()
	options.FusingRoom = fusingRoom(device)
	if s.gl != nil {
		options.BufferTexels = s.gl.BufferTexels
	}
	if job.Digests {
		options.Digest = m.Digest
	}
	for {
		err := compile(job.read(options))
		tooLarge, found := errors.AsType[*compute.GroupError](err)
		if !found {
			return err
		}
		if tooLarge.Limit >= options.LargestGroup {
			return tooLarge.Err
		}
		options.LargestGroup = tooLarge.Limit
	}
}

// fusingRoom leaves a third of the memory for views and snapshots. A CPU's steps are not fused,
// since the tiles are made for a GPU's registers and local memory.
func fusingRoom(device *cl.Device) int64 {
	switch {
	case device.Type == "CPU":
		return 0
	case device.UsesHostMemory():
		return min(device.Memory, hostmem.Lowest().Bytes) / 3 * 2
	}
	return device.Memory / 3 * 2
}
